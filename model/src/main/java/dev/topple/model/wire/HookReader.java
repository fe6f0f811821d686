package dev.topple.model.wire;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.io.ByteStreams;
import dev.topple.model.entity.DeleteMode;
import dev.topple.model.hook.HookMessage;
import dev.topple.model.hook.Notification;
import dev.topple.model.hook.Reference;
import dev.topple.model.hook.Refusal;
import dev.topple.model.hook.Refusal.Reason;
import java.io.IOException;
import java.io.InputStream;
import java.util.Base64;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads Atlas's hook notifications. One without {@code version} is bare: the record is the message itself.
 *
 * <pre>{@code
 * {"version": {"version": "1.0.0"}, "msgCompressionKind": "NONE", "msgSplitIdx": 1, "msgSplitCount": 1,
 *  "msgCreationTime": 1700000000000, "spooled": false, "message": {"type": "ENTITY_DELETE_V2", "user": "etl", ...}}
 * }</pre>
 */
public final class HookReader {
    private static final Pattern KNOWN_VERSION = Pattern.compile("0+(\\.\\d+){0,9}|0*1(\\.0+){0,9}");
    private static final JsonFactory PEEKING = new JsonFactory();
    private static final int MAX_PARTS = 100_000;
    private static final int MAX_LABEL = 1000;
    private static final long MAX_TIME = (1L << 48) - 1;

    private enum Compression {
        NONE,
        GZIP
    }

    private final WireLimits limits;
    private final JsonValues json;

    public HookReader(WireLimits limits) {
        this.limits = limits;
        this.json = new JsonValues(limits);
    }

    public JsonObject parse(byte[] record) {
        if (record.length > limits.messageBytes()) {
            throw tooLarge();
        }
        return json.read(record);
    }

    public Refusal tooLarge() {
        return new Refusal(
                Reason.TOO_LARGE,
                "",
                "The message is larger than the limit of " + limits.messageBytes() + " bytes (limits.messageBytes).");
    }

    /** Null if the record holds its message as plain JSON. */
    public @Nullable Part part(JsonObject record) {
        if (!record.has("version") || !(record.fields().get("message") instanceof String text)) {
            return null;
        }
        checkVersion(record);
        boolean gzip = record.choice("msgCompressionKind", Compression.class) == Compression.GZIP;
        boolean spooled = record.flag("spooled", false);
        long count = record.number("msgSplitCount", 1);
        if (count <= 1) {
            return new Part("", 0, 1, gzip, spooled, text);
        }
        if (count > MAX_PARTS) {
            throw new Refusal(
                    Reason.TOO_LARGE,
                    "msgSplitCount",
                    "a message may have at most " + MAX_PARTS + " parts, not " + count + ".");
        }
        long index = record.number("msgSplitIdx", -1);
        if (index < 0 || index >= count) {
            throw record.expected("msgSplitIdx", "a number from 0 to " + (count - 1));
        }
        return new Part(label(record, "msgId"), (int) index, (int) count, gzip, spooled, text);
    }

    /**
     * Decodes the joined text of a message's parts. It is measured before it is kept, so a gzip bomb costs no memory.
     *
     * @param base64 opens the text, and is called twice
     */
    public JsonObject unpack(Supplier<InputStream> base64, boolean gzip) {
        byte[] envelope;
        try (InputStream measured = decoded(base64.get(), gzip);
                InputStream kept = decoded(base64.get(), gzip)) {
            long size = ByteStreams.exhaust(ByteStreams.limit(measured, limits.messageBytes() + 1L));
            if (size > limits.messageBytes()) {
                throw tooLarge();
            }
            envelope = new byte[(int) size];
            ByteStreams.readFully(kept, envelope);
        } catch (IOException e) {
            throw new Refusal(
                    Reason.BAD_ENCODING,
                    "message",
                    "cannot decode it as Base64" + (gzip ? " and gzip: " : ": ")
                            + requireNonNullElse(e.getMessage(), "it ends too early") + ".",
                    e);
        }
        return json.read(envelope);
    }

    private static InputStream decoded(InputStream base64, boolean gzip) throws IOException {
        InputStream bytes = Base64.getDecoder().wrap(base64);
        return gzip ? new GZIPInputStream(bytes, 8192) : bytes;
    }

    public Notification notification(JsonObject record) {
        if (!record.has("version")) {
            return message(record, 0, false);
        }
        checkVersion(record);
        for (String option : List.of("cascade", "deleteType")) {
            if (record.has(option)) {
                throw new Refusal(
                        Reason.MALFORMED_MESSAGE, option, "this belongs inside 'message', not on the envelope.");
            }
        }
        long time = time(record, "msgCreationTime");
        boolean spooled = record.flag("spooled", false);
        return record.object("message", message -> message(message, time, spooled));
    }

    private static void checkVersion(JsonObject record) {
        String version = record.object("version", json -> json.text("version"));
        if (!version.equals("1.0.0") && !KNOWN_VERSION.matcher(version).matches()) {
            throw new Refusal(
                    Reason.UNSUPPORTED_VERSION, "version", JsonObject.describe(version) + " is not 1.0.0 or older.");
        }
    }

    private static Notification message(JsonObject json, long time, boolean spooled) {
        String type = json.text("type");
        HookMessage message = switch (type) {
            case "ENTITY_CREATE_V2", "ENTITY_FULL_UPDATE_V2" -> V2Reader.upsert(json);
            case "ENTITY_PARTIAL_UPDATE_V2" -> V2Reader.partialUpdate(json);
            case "ENTITY_DELETE_V2" -> delete(json, V2Reader.deleteTargets(json));
            case "ENTITY_CREATE", "ENTITY_FULL_UPDATE" -> V1Reader.upsert(json);
            case "ENTITY_PARTIAL_UPDATE" -> V1Reader.partialUpdate(json);
            case "ENTITY_DELETE" -> delete(json, List.of(V1Reader.target(json)));
            default ->
                throw new Refusal(
                        Reason.UNSUPPORTED_MESSAGE_TYPE,
                        "type",
                        JsonObject.describe(type) + " is not a create, update or delete of entities.");
        };
        String user = json.optionalText("user");
        return new Notification(
                type, user == null || user.isEmpty() ? "UNKNOWN" : label(json, "user"), time, spooled, message);
    }

    private static HookMessage delete(JsonObject json, List<Reference> targets) {
        return new HookMessage.Delete(targets, json.flag("cascade", true), json.choice("deleteType", DeleteMode.class));
    }

    static long time(JsonObject json, String name) {
        long time = json.number(name, 0);
        if (time < 0 || time > MAX_TIME) {
            throw json.expected(name, "epoch milliseconds");
        }
        return time;
    }

    static String label(JsonObject json, String name) {
        return text(json, name, MAX_LABEL);
    }

    static String text(JsonObject json, String name, int maxLength) {
        String text = json.text(name);
        if (text.length() > maxLength) {
            throw new Refusal(Reason.TOO_LARGE, name, "it is longer than " + maxLength + " characters.");
        }
        return text;
    }

    /**
     * The time that a record states, without parsing its message: 0 if it states none, and empty if it is compressed or
     * split, so that its time is inside.
     */
    public static OptionalLong peekTime(byte[] record) {
        try (JsonParser parser = PEEKING.createParser(record)) {
            parser.nextToken();
            for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
                JsonToken value = parser.nextToken();
                if (value == JsonToken.VALUE_NUMBER_INT && (field.equals("msgCreationTime") || field.equals("time"))) {
                    return OptionalLong.of(parser.getLongValue());
                }
                if (value == JsonToken.VALUE_STRING && field.equals("message")) {
                    return OptionalLong.empty();
                }
                parser.skipChildren();
            }
        } catch (IOException e) {
            // It will be refused when it is read in earnest.
        }
        return OptionalLong.of(0);
    }
}
