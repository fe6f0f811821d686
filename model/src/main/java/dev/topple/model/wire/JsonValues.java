package dev.topple.model.wire;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.topple.model.hook.Reference;
import dev.topple.model.hook.Refusal;
import dev.topple.model.hook.Refusal.Reason;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Between JSON and plain values: strings, booleans, longs, big numbers, lists, maps and null. Not for several threads. */
public final class JsonValues {
    // Roughly what each takes on the heap.
    private static final int OBJECT_BYTES = 140;
    private static final int FIELD_BYTES = 40;
    private static final int LIST_BYTES = 80;
    private static final int SCALAR_BYTES = 48;

    private final JsonFactory factory;
    private final long limit;

    /** The limit, or less on a small heap, which would otherwise die on the same record at every start. */
    private final long budget;

    private long left;

    public JsonValues(WireLimits limits) {
        limit = limits.parsedBytes();
        budget = Math.min(limit, Runtime.getRuntime().maxMemory() / 3);
        factory = JsonFactory.builder()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(limits.nesting())
                        .maxStringLength(limits.messageBytes())
                        .build())
                // Local guids are field names, and each is seen once, so interning them only costs.
                .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
                .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
                .build();
    }

    /** Refuses the bytes unless they are exactly one JSON object within the limits. */
    public JsonObject read(byte[] bytes) {
        left = budget - bytes.length;
        try (JsonParser parser = factory.createParser(bytes)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw new Refusal(Reason.MALFORMED_JSON, "", "The record is not a JSON object.");
            }
            JsonObject object = new JsonObject(readObject(parser));
            if (parser.nextToken() != null) {
                throw new JsonParseException(parser, "More text follows the JSON object");
            }
            return object;
        } catch (StreamConstraintsException e) {
            throw new Refusal(Reason.TOO_LARGE, "", e.getOriginalMessage().replaceAll(", from `.*`", ""), e);
        } catch (JsonProcessingException e) {
            throw new Refusal(Reason.MALFORMED_JSON, "", describe(e), e);
        } catch (IOException | NumberFormatException e) {
            throw new Refusal(Reason.MALFORMED_JSON, "", String.valueOf(e.getMessage()), e);
        }
    }

    /** A syntax error with its line and column, and without Jackson's remarks on its own settings. */
    public static String describe(JsonProcessingException error) {
        JsonLocation at = error.getLocation();
        String problem = String.valueOf(error.getOriginalMessage())
                .replaceAll("(?s)( \\((start marker|for \\w+ starting|not recognized as one)|: enable `).*", "");
        return at == null ? problem : "line " + at.getLineNr() + ", column " + at.getColumnNr() + ": " + problem;
    }

    private Map<String, @Nullable Object> readObject(JsonParser parser) throws IOException {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        int count = 0;
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            left -= FIELD_BYTES;
            fields.put(name, readValue(parser, parser.nextToken()));
            if (fields.size() != ++count) {
                throw new JsonParseException(parser, "The field '" + name + "' is given twice");
            }
        }
        return fields;
    }

    private @Nullable Object readValue(JsonParser parser, JsonToken token) throws IOException {
        left -= token == JsonToken.START_OBJECT
                ? OBJECT_BYTES
                : token == JsonToken.START_ARRAY ? LIST_BYTES : SCALAR_BYTES;
        if (left < 0) {
            throw new Refusal(
                    budget < limit ? Reason.TOO_LARGE_FOR_HEAP : Reason.TOO_LARGE,
                    "",
                    "Parsed, the message would take more than " + (budget >> 20) + " MiB: "
                            + (budget < limit ? "a third of the heap." : "eight times limits.messageBytes."));
        }
        return switch (token) {
            case VALUE_STRING -> parser.getText();
            case START_OBJECT -> readObject(parser);
            case START_ARRAY -> {
                List<@Nullable Object> elements = new ArrayList<>();
                for (JsonToken next = parser.nextToken(); next != JsonToken.END_ARRAY; next = parser.nextToken()) {
                    elements.add(readValue(parser, next));
                }
                yield elements;
            }
            case VALUE_NUMBER_INT ->
                parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
                        ? parser.getDecimalValue()
                        : (Object) parser.getLongValue();
            case VALUE_NUMBER_FLOAT -> parser.getDecimalValue();
            case VALUE_TRUE -> true;
            case VALUE_FALSE -> false;
            default -> null;
        };
    }

    /** Writes a plain value or a {@link Reference}. */
    public static void write(JsonGenerator out, @Nullable Object value) throws IOException {
        if (value instanceof String text) {
            out.writeString(text);
        } else if (value instanceof Map<?, ?> map) {
            out.writeStartObject();
            for (Map.Entry<?, ?> field : map.entrySet()) {
                out.writeFieldName(String.valueOf(field.getKey()));
                write(out, field.getValue());
            }
            out.writeEndObject();
        } else if (value instanceof List<?> list) {
            out.writeStartArray();
            for (Object element : list) {
                write(out, element);
            }
            out.writeEndArray();
        } else if (value instanceof Reference reference) {
            write(out, ReferenceFormat.fields(reference));
        } else {
            out.writeObject(value);
        }
    }
}
