package dev.topple.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Iterator;

/** Lines in a private temporary file, which is gone when this is closed or the process ends. */
public final class Spool implements Closeable {
    private final SeekableByteChannel file;
    private final JsonLines lines;

    public Spool() throws IOException {
        Path path = Files.createTempFile("topple-backfill", ".jsonl");
        file = Files.newByteChannel(
                path, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE);
        lines = new JsonLines(path.toString(), Channels.newOutputStream(file));
    }

    public void add(byte[] line) {
        lines.write(line);
    }

    /** From the start. Nothing may be added afterwards. */
    public Iterator<String> read() throws IOException {
        lines.flush();
        return new BufferedReader(Channels.newReader(file.position(0), UTF_8))
                .lines()
                .iterator();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
