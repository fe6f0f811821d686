package dev.topple.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.common.collect.Iterables;
import dev.topple.model.wire.EventWriter;
import dev.topple.model.wire.JsonOutput;
import dev.topple.pipeline.DeadLetter;
import dev.topple.pipeline.Input;
import dev.topple.settings.SettingsException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Writes one JSON document a line. */
public final class JsonLines implements AutoCloseable {
    private final String name;
    private final OutputStream out;

    public JsonLines(String name, OutputStream out) {
        this.name = name;
        this.out = new BufferedOutputStream(out, 1 << 16);
    }

    /** Into a file, or nowhere if it is null. */
    public static JsonLines to(@Nullable Path file) {
        try {
            return new JsonLines(
                    String.valueOf(file), file == null ? OutputStream.nullOutputStream() : Files.newOutputStream(file));
        } catch (IOException e) {
            throw new SettingsException(
                    "Cannot write " + file + ": " + (e instanceof NoSuchFileException ? "no such folder." : e));
        }
    }

    public void write(byte[] document) {
        try {
            out.write(document);
            out.write('\n');
        } catch (IOException e) {
            throw failed(e);
        }
    }

    /** {@code {"reason", "detail", "source", "value"}}, and {@code "parts"} with the rest of a split message. */
    public void write(DeadLetter letter) {
        write(new JsonOutput().bytes(json -> {
            json.writeStartObject();
            json.writeStringField("reason", letter.reason().name());
            json.writeStringField("detail", letter.detail());
            if (letter.stackTrace() != null) {
                json.writeStringField("stackTrace", letter.stackTrace());
            }
            writeRecord(json, letter.record());
            if (!Iterables.isEmpty(letter.otherParts())) {
                json.writeArrayFieldStart("parts");
                for (Input part : letter.otherParts()) {
                    json.writeStartObject();
                    writeRecord(json, part);
                    json.writeEndObject();
                }
                json.writeEndArray();
            }
            json.writeEndObject();
        }));
    }

    private static void writeRecord(JsonGenerator json, Input record) throws IOException {
        EventWriter.writeSource(json, record.source());
        json.writeStringField("value", record.value() == null ? null : new String(record.value(), UTF_8));
    }

    public void flush() {
        try {
            out.flush();
        } catch (IOException e) {
            throw failed(e);
        }
    }

    @Override
    public void close() {
        try {
            out.close();
        } catch (IOException e) {
            throw failed(e);
        }
    }

    private UncheckedIOException failed(IOException e) {
        return new UncheckedIOException("Cannot write " + name + ": " + e.getMessage() + ".", e);
    }
}
