package dev.topple.model.wire;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Makes one JSON document after another with a single generator and buffer. Not for several threads. */
public final class JsonOutput {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
            .streamWriteConstraints(StreamWriteConstraints.builder()
                    .maxNestingDepth(Integer.MAX_VALUE)
                    .build())
            .build();

    /** Writes one document. */
    public interface Content {
        void writeTo(JsonGenerator out) throws IOException;
    }

    private final ByteArrayBuilder buffer = new ByteArrayBuilder(4096);
    /** Null after a failure, which leaves a generator in the middle of its document. */
    private @Nullable JsonGenerator idle;

    public byte[] bytes(Content content) {
        try {
            JsonGenerator generator =
                    idle != null ? idle : FACTORY.createGenerator(buffer).setRootValueSeparator(null);
            idle = null;
            content.writeTo(generator);
            generator.flush();
            idle = generator;
            return buffer.toByteArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            buffer.reset();
        }
    }

    /** The JSON of a plain value. */
    public static byte[] of(Object value) {
        return new JsonOutput().bytes(out -> JsonValues.write(out, value));
    }
}
