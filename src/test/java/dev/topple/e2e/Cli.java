package dev.topple.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.topple.cli.Terminal;
import dev.topple.cli.Topple;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;

/** What a command printed and returned, when run in this JVM. */
record Cli(int status, String out, String err) {
    static Cli run(List<String> arguments) {
        return run("", Map.of(), arguments);
    }

    static Cli run(String input, Map<String, String> environment, List<String> arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = Topple.run(
                new Terminal(
                        new ByteArrayInputStream(input.getBytes(UTF_8)),
                        out,
                        new PrintStream(err, true, UTF_8),
                        environment),
                arguments.toArray(String[]::new));
        return new Cli(status, out.toString(UTF_8), err.toString(UTF_8));
    }
}
