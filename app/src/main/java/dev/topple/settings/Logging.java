package dev.topple.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.JsonEncoder;
import ch.qos.logback.classic.encoder.PatternLayoutEncoder;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.encoder.Encoder;
import ch.qos.logback.core.spi.ContextAwareBase;
import org.slf4j.Logger;

/** Logs go to standard error. Logback finds this class as a service, so a command that logs nothing never starts it. */
public final class Logging extends ContextAwareBase implements Configurator {
    /** One line for a person, or one JSON object. */
    public enum Format {
        TEXT,
        JSON
    }

    /** Libraries speak from {@code VERBOSE} on. Their debug logs can hold credentials, so no level turns those on. */
    public enum Detail {
        OFF,
        WARN,
        INFO,
        VERBOSE
    }

    private static volatile Format format = Format.TEXT;
    private static volatile Detail detail = Detail.WARN;

    public Logging() {}

    /** Takes effect only before the first logger is made. */
    public static void choose(Format chosenFormat, Detail chosenDetail) {
        format = chosenFormat;
        detail = chosenDetail;
    }

    @Override
    public ExecutionStatus configure(LoggerContext loggers) {
        Encoder<ILoggingEvent> encoder = format == Format.JSON ? json() : text();
        encoder.setContext(loggers);
        encoder.start();
        ConsoleAppender<ILoggingEvent> console = new ConsoleAppender<>();
        console.setContext(loggers);
        console.setTarget("System.err");
        console.setEncoder(encoder);
        console.start();
        loggers.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(console);
        loggers.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(detail == Detail.VERBOSE ? Level.INFO : Level.OFF);
        loggers.getLogger("dev.topple")
                .setLevel(
                        switch (detail) {
                            case OFF -> Level.OFF;
                            case WARN -> Level.WARN;
                            case INFO -> Level.INFO;
                            case VERBOSE -> Level.DEBUG;
                        });
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }

    private static Encoder<ILoggingEvent> json() {
        JsonEncoder encoder = new JsonEncoder();
        encoder.setWithFormattedMessage(true);
        encoder.setWithMessage(false);
        encoder.setWithArguments(false);
        encoder.setWithSequenceNumber(false);
        encoder.setWithNanoseconds(false);
        encoder.setWithContext(false);
        encoder.setWithMDC(false);
        return encoder;
    }

    private static Encoder<ILoggingEvent> text() {
        PatternLayoutEncoder encoder = new PatternLayoutEncoder();
        encoder.setPattern(
                "%d{yyyy-MM-dd'T'HH:mm:ssXXX} %-5level " + (detail == Detail.VERBOSE ? "%logger{0}: " : "") + "%msg%n");
        encoder.setCharset(UTF_8);
        return encoder;
    }
}
