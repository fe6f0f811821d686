package dev.topple.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.cli.Topple;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A command of Topple in a JVM of its own. */
final class ToppleProcess implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("topple.patience", 120));

    private static final Pattern READY = Pattern.compile("[Rr]eady at (\\S+)[,.]\\s");

    private final Process process;
    private final Path log;
    private volatile boolean meantToEnd;

    ToppleProcess(List<String> jvmOptions, List<String> arguments) {
        log = Folders.fresh("log").resolve("output.txt");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+ExitOnOutOfMemoryError",
                // The example indexer brings a second logger to the tests' class path.
                "-Dslf4j.provider=ch.qos.logback.classic.spi.LogbackServiceProvider",
                "-Dslf4j.internal.verbosity=WARN",
                "-Dtopple.home=" + System.getProperty("topple.home"),
                "-cp",
                System.getProperty("java.class.path")));
        command.addAll(jvmOptions);
        command.add(Topple.class.getName());
        command.addAll(arguments);
        try {
            process = new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** For short runs, which start sooner with the quick compiler alone. */
    static ToppleProcess start(List<String> arguments) {
        return new ToppleProcess(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx512m"), arguments);
    }

    /** Waits until it says that it is ready, and returns the address that it gives. */
    @CanIgnoreReturnValue
    String awaitReady() {
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(50))
                .until(() -> !process.isAlive() || READY.matcher(output()).find());
        Matcher ready = READY.matcher(output());
        assertThat(ready.find()).as(output()).isTrue();
        return ready.group(1);
    }

    /** The body of {@code /health/ready}. */
    String health() {
        return Http.get(awaitReady() + "/health/ready").body();
    }

    /** Waits until {@code /health/ready} says all of this, and returns its body. */
    @CanIgnoreReturnValue
    String awaitHealth(String... texts) {
        return await().atMost(PATIENCE)
                .failFast(this::checkAlive)
                .until(this::health, body -> Stream.of(texts).allMatch(body::contains));
    }

    /** Waits until it has printed this. */
    void awaitOutput(String text) {
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(20))
                .failFast(this::checkAlive)
                .until(() -> output().contains(text));
    }

    /** Waits until it has ended with status 1, and returns its last line. */
    String awaitRefusal() {
        assertThat(awaitExit()).as(output()).isEqualTo(1);
        return Iterables.getLast(output().lines().toList());
    }

    /** All that it has printed, on both streams. */
    String output() {
        try {
            return new String(Files.readAllBytes(log), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    long pid() {
        return process.pid();
    }

    boolean isAlive() {
        return process.isAlive();
    }

    void checkAlive() {
        if (!meantToEnd && !process.isAlive()) {
            throw new AssertionError("A process has ended with status " + process.exitValue() + ":\n" + output());
        }
    }

    int awaitExit() {
        meantToEnd = true;
        await().atMost(PATIENCE).pollInterval(Duration.ofMillis(20)).until(() -> !process.isAlive());
        return process.exitValue();
    }

    /** SIGTERM. Returns the exit status. */
    int stop() {
        process.destroy();
        return awaitExit();
    }

    /** Sends a signal such as {@code STOP} or {@code CONT}. */
    void signal(String name) {
        try {
            assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid())
                            .start()
                            .onExit()
                            .join()
                            .exitValue())
                    .isZero();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The value of a metric that has no labels. */
    long metric(String name) {
        return (long) Http.get(awaitReady() + "/metrics")
                .body()
                .lines()
                .filter(line -> line.startsWith(name + " "))
                .mapToDouble(line -> Double.parseDouble(line.substring(name.length())))
                .findFirst()
                .orElseThrow();
    }

    /** SIGKILL. */
    @Override
    public void close() {
        meantToEnd = true;
        process.destroyForcibly().onExit().join();
    }
}
