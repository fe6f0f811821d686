package dev.topple.cli;

import com.google.common.base.CharMatcher;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.topple.api.ApiClient;
import dev.topple.api.ApiException;
import dev.topple.backfill.BackfillSource;
import dev.topple.backfill.JdbcEndpoint;
import dev.topple.settings.Parsers;
import dev.topple.settings.SettingsException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** A backfill from a running system, which can be pruned against and read again. */
abstract class JdbcCommand extends SourceCommand {
    private static final String PASSWORD = "TOPPLE_JDBC_PASSWORD";

    @Option(
            names = "--jdbc-url",
            paramLabel = "URL",
            required = true,
            order = 1,
            description = "The source, which is only read.")
    String jdbcUrl;

    @Option(names = "--user", order = 2, description = "Who connects.")
    @Nullable
    String user;

    @Option(
            names = "--password-file",
            paramLabel = "FILE",
            order = 3,
            description = "Holds the password. By default it is " + PASSWORD + ".")
    @Nullable
    Path passwordFile;

    @Option(names = "--prune", order = 22, description = "Delete what the source no longer has, with full cascades.")
    boolean prune;

    @Option(
            names = "--force",
            order = 23,
            description = "Prune even where a large share of the tables or columns would go.")
    boolean force;

    @Option(
            names = "--every",
            paramLabel = "DURATION",
            converter = Span.class,
            order = 24,
            description = "Repeat after this pause, such as 10m.")
    @Nullable
    Duration every;

    @Option(
            names = "--skew",
            paramLabel = "DURATION",
            converter = Allowance.class,
            order = 25,
            description = "How far the hooks' clocks may be behind this one (5m).")
    Duration skew = Duration.ofMinutes(5);

    static final class Span implements CommandLine.ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            return parse(text, Parsers::duration);
        }
    }

    static final class Allowance implements CommandLine.ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            return parse(text, Parsers::durationOrZero);
        }
    }

    private static Duration parse(String text, Function<String, Duration> parser) {
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException e) {
            throw new CommandLine.TypeConversionException("expected " + e.getMessage());
        }
    }

    /** Makes a source, whose complaints about its settings are wrong usage. */
    final <S> S source(Terminal terminal, Function<JdbcEndpoint, S> source) {
        String password = passwordFile == null
                ? terminal.environment().get(PASSWORD)
                : CharMatcher.anyOf("\r\n").trimTrailingFrom(readSecret(passwordFile, "password"));
        // The variable may be set for another source, such as the metastore.
        if (passwordFile == null && password != null && JdbcEndpoint.isPlainHttp(jdbcUrl)) {
            terminal.tell(
                    "Not sending " + PASSWORD + ", since the URL is plain HTTP. If Trino needs it, add SSL=true.");
            password = null;
        }
        try {
            return source.apply(new JdbcEndpoint(jdbcUrl, user, password));
        } catch (IllegalArgumentException e) {
            throw new SettingsException(String.valueOf(e.getMessage()));
        }
    }

    final int repeat(
            BackfillSource source,
            Map<String, String> links,
            @Nullable String wholeNamespace,
            ApiClient api,
            Terminal terminal)
            throws IOException {
        expect(!force || every == null, "--force is for one run that you have checked, so it cannot go with --every");
        expect(!force || prune, "--force needs --prune");
        expect(
                output == null || (!prune && every == null),
                "--prune and --every need the service, so they cannot go with --output");
        while (true) {
            try {
                long time = System.currentTimeMillis() - skew.toMillis();
                int status = backfill(new Job(source, time, false, links, prune, force, wholeNamespace), api, terminal);
                if (every == null) {
                    return status;
                }
            } catch (ApiException e) {
                if (every == null || (e.status() != ApiException.UNAVAILABLE && e.status() != ApiException.CONFLICT)) {
                    throw e;
                }
                terminal.tell(String.valueOf(e.getMessage()));
            }
            Uninterruptibles.sleepUninterruptibly(every);
        }
    }
}
