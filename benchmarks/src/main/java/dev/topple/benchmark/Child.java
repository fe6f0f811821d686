package dev.topple.benchmark;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A process that the benchmark has started. */
final class Child implements AutoCloseable {
    static final Path LAUNCHER = Path.of(System.getProperty("topple.home"), "topple");

    private final Process process;
    private final Path log;

    Child(Path log, String javaOptions, List<String> command) {
        this.log = log;
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().put("JAVA_OPTS", javaOptions);
        try {
            process = builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    }

    static Child topple(Path log, String javaOptions, List<String> arguments) {
        return new Child(
                log,
                javaOptions,
                Stream.concat(Stream.of(LAUNCHER.toString()), arguments.stream())
                        .toList());
    }

    /** Waits until it has printed something that matches, and returns the first group. */
    @CanIgnoreReturnValue
    String await(String regex) {
        Pattern pattern = Pattern.compile(regex);
        while (true) {
            boolean alive = process.isAlive();
            Matcher found = pattern.matcher(output());
            if (found.find()) {
                return found.group(1);
            }
            checkState(alive, "A process ended early: %s", output());
            pause(Duration.ofMillis(50));
        }
    }

    void checkAlive() {
        if (!process.isAlive()) {
            throw new IllegalStateException("A process ended: " + output());
        }
    }

    /** Fails unless it exits with status 0. */
    void awaitSuccess() {
        if (process.onExit().join().exitValue() != 0) {
            throw new IllegalStateException("A process failed: " + output());
        }
    }

    /** The {@code -X} options of its JVM, less those that name a file of its own. */
    List<String> jvmOptions() {
        String line = new Child(
                        log.resolveSibling("jcmd.log"),
                        "",
                        List.of(tool("jcmd"), String.valueOf(process.pid()), "VM.command_line"))
                .await("jvm_args: (.*)\\R");
        return Splitter.on(' ')
                .splitToStream(line)
                .filter(option -> option.startsWith("-X") && !option.contains("/"))
                .toList();
    }

    static String tool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    Duration cpu() {
        return process.info().totalCpuDuration().orElse(Duration.ZERO);
    }

    /** Linux's high-water mark of resident memory; 0 elsewhere. */
    long peakResidentBytes() {
        Path status = Path.of("/proc", String.valueOf(process.pid()), "status");
        Matcher peak = Pattern.compile("VmHWM:\\s*(\\d+)").matcher(Files.exists(status) ? read(status) : "");
        return peak.find() ? Long.parseLong(peak.group(1)) << 10 : 0;
    }

    static void pause(Duration time) {
        Uninterruptibles.sleepUninterruptibly(time);
    }

    private String output() {
        return read(log);
    }

    private static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }
}
