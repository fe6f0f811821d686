package dev.topple.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.topple.files.JsonLines;
import dev.topple.model.wire.Printable;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.Map;

/** The streams and variables of one run. Results go to {@code out}, and everything else to {@code err}. */
public record Terminal(InputStream in, OutputStream out, PrintStream err, Map<String, String> environment) {
    static Terminal system() {
        return new Terminal(
                System.in,
                new FileOutputStream(FileDescriptor.out),
                new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8),
                System.getenv());
    }

    /** A line of the result. Control characters in it are shown, and not obeyed. */
    void print(String line) {
        try {
            out.write((Printable.of(line) + "\n").getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot write standard output: " + e.getMessage() + ".", e);
        }
    }

    /** A line for the person at the keyboard. */
    void tell(String line) {
        err.println(Printable.of(line));
    }

    JsonLines json() {
        return new JsonLines("standard output", out);
    }
}
