package dev.topple.files;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import com.google.common.base.Ascii;
import dev.topple.model.entity.Source;
import dev.topple.model.hook.Refusal;
import dev.topple.model.wire.HookReader;
import dev.topple.model.wire.JsonValues;
import dev.topple.model.wire.WireLimits;
import dev.topple.pipeline.DeadLetter;
import dev.topple.pipeline.Input;
import dev.topple.settings.SettingsException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/**
 * Each file counts as a topic. A {@code .json} file holds one record, several, or an array of them. Any other file, and
 * {@code -}, holds one a line. A name that ends in {@code .gz} is inflated first.
 */
public final class MessageFiles {
    private static final int EXCERPT_BYTES = 1000;

    /** Takes the records of the files, in order. */
    public interface Sink {
        void record(Input record);

        /** For what cannot even be cut into a record. The dead letter has its start. */
        void unreadable(DeadLetter letter);

        default void endOfFile() {}
    }

    private final WireLimits limits;
    private final InputStream standardInput;
    private final Sink sink;
    private final ByteArrayBuilder record = new ByteArrayBuilder();
    private String topic = "";
    private long offset;

    private MessageFiles(WireLimits limits, InputStream standardInput, Sink sink) {
        this.limits = limits;
        this.standardInput = standardInput;
        this.sink = sink;
    }

    /** Fails before anything is read if a file is missing. */
    public static void check(List<String> files) {
        for (String file : files) {
            if (!file.equals("-") && (!Files.isReadable(Path.of(file)) || Files.isDirectory(Path.of(file)))) {
                throw new SettingsException("Cannot read " + file + ": "
                        + (Files.isDirectory(Path.of(file))
                                ? "it is a folder."
                                : Files.exists(Path.of(file)) ? "permission denied." : "no such file."));
            }
        }
    }

    public static void read(List<String> files, WireLimits limits, InputStream standardInput, Sink sink) {
        MessageFiles reader = new MessageFiles(limits, standardInput, sink);
        for (String file : files) {
            try {
                reader.read(file);
            } catch (IOException e) {
                throw new UncheckedIOException(
                        "Cannot read " + file + ": " + requireNonNullElse(e.getMessage(), "it ends too early") + ".",
                        e);
            }
            sink.endOfFile();
        }
    }

    private void read(String file) throws IOException {
        topic = file;
        offset = 0;
        String name = Ascii.toLowerCase(file);
        try (InputStream raw = file.equals("-") ? standardInput : Files.newInputStream(Path.of(file));
                BOMInputStream in = BOMInputStream.builder()
                        .setInputStream(name.endsWith(".gz") ? new GZIPInputStream(raw, 1 << 16) : raw)
                        .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                        .get()) {
            if (in.hasBOM() && !in.hasBOM(ByteOrderMark.UTF_8)) {
                throw new SettingsException("Cannot read " + file + ": it is UTF-16. Save it as UTF-8.");
            }
            if (name.endsWith(".json") || name.endsWith(".json.gz")) {
                readDocuments(in);
            } else {
                readLines(in);
            }
        }
    }

    private void readLines(InputStream in) throws IOException {
        byte[] buffer = new byte[1 << 16];
        for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
            int start = 0;
            for (int i = 0; i < length; i++) {
                if (buffer[i] == '\n' || buffer[i] == '\r') {
                    append(buffer, start, i - start);
                    finishRecord();
                    start = i + 1;
                }
            }
            append(buffer, start, length - start);
        }
        finishRecord();
    }

    private void readDocuments(InputStream in) throws IOException {
        // The limits are applied to each record, so that one that is past them does not take the rest of the file with
        // it.
        JsonFactory factory = JsonFactory.builder()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(100_000)
                        .maxStringLength(limits.messageBytes())
                        .build())
                .streamWriteConstraints(StreamWriteConstraints.builder()
                        .maxNestingDepth(100_000)
                        .build())
                .build();
        OutputStream bounded = new OutputStream() {
            @Override
            public void write(int octet) {
                append(new byte[] {(byte) octet}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int from, int length) {
                append(bytes, from, length);
            }
        };
        try (JsonParser parser = factory.createParser(in)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                boolean outerArray = token == JsonToken.END_ARRAY
                        || (token == JsonToken.START_ARRAY
                                && parser.getParsingContext().getNestingDepth() == 1);
                if (!outerArray) {
                    try (JsonGenerator copy =
                            factory.createGenerator(bounded).disable(JsonGenerator.Feature.AUTO_CLOSE_JSON_CONTENT)) {
                        copy.copyCurrentStructureExact(parser);
                    }
                    finishRecord();
                }
            }
        } catch (JsonProcessingException e) {
            refuse(
                    record.toByteArray(),
                    new Refusal(
                            Refusal.Reason.MALFORMED_JSON,
                            "",
                            JsonValues.describe(e) + ". The rest of the file was not read."));
            record.reset();
        }
    }

    /** Keeps little more than the limit, however long the record is. */
    private void append(byte[] bytes, int from, int length) {
        if (record.size() <= limits.messageBytes()) {
            record.write(bytes, from, length);
        }
    }

    private void finishRecord() {
        byte[] bytes = record.toByteArray();
        record.reset();
        int length = bytes.length;
        while (length > 0 && (bytes[length - 1] == ' ' || bytes[length - 1] == '\t')) {
            length--;
        }
        if (bytes.length > limits.messageBytes()) {
            refuse(bytes, new HookReader(limits).tooLarge());
        } else if (length == 1 && (bytes[0] == '[' || bytes[0] == '{')) {
            refuse(
                    bytes,
                    new Refusal(
                            Refusal.Reason.MALFORMED_JSON,
                            "",
                            "This file is read as one record a line. If its JSON runs over several, name it .json."));
        } else if (length > 0) {
            sink.record(Input.of(
                    new Source(topic, 0, offset++),
                    System.currentTimeMillis(),
                    length == bytes.length ? bytes : Arrays.copyOf(bytes, length)));
        }
    }

    private void refuse(byte[] bytes, Refusal refusal) {
        sink.unreadable(new DeadLetter(
                Input.of(
                        new Source(topic, 0, offset++), 0, Arrays.copyOf(bytes, Math.min(bytes.length, EXCERPT_BYTES))),
                refusal));
    }
}
