package dev.topple.backfill.atlas;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ImmutableSet;
import dev.topple.model.hook.Refusal;
import dev.topple.model.wire.JsonObject;
import dev.topple.model.wire.JsonValues;
import dev.topple.model.wire.WireLimits;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * The entries of an export: {@code atlas-export-info.json}, {@code atlas-export-order.json}, which lists guids, and for
 * each of those {@code <guid>.json} with {@code {"entity": {...}, "referredEntities": {...}}}. None is inflated past the
 * limit on a message, whatever size it claims.
 */
final class ExportArchive implements Closeable {
    private static final String INFO = "atlas-export-info.json";
    private static final String ORDER = "atlas-export-order.json";

    private final ZipFile zip;
    private final WireLimits limits;
    private final JsonValues json;

    ExportArchive(Path file, WireLimits limits) throws IOException {
        this.zip = new ZipFile(file.toFile());
        this.limits = limits;
        this.json = new JsonValues(limits);
    }

    Instant time() throws IOException {
        long time = info(info -> info.number("timeStamp", 0));
        if (time <= 0) {
            throw new IOException(INFO + " has no timeStamp.");
        }
        return Instant.ofEpochMilli(time);
    }

    /** Null if the export finished without a fault, and else its status. */
    @Nullable
    String fault() throws IOException {
        String status = info(info -> requireNonNullElse(info.optionalText("operationStatus"), "SUCCESS"));
        return status.equals("SUCCESS") ? null : status;
    }

    private <T> T info(Function<JsonObject, T> field) throws IOException {
        try {
            return field.apply(json.read(bytes(INFO)));
        } catch (Refusal e) {
            throw new IOException(INFO + ": " + e.detail(), e);
        }
    }

    Set<String> order() throws IOException {
        String[] guids = new ObjectMapper().readValue(bytes(ORDER), String[].class);
        if (guids == null || Arrays.asList(guids).contains(null)) {
            throw new IOException(ORDER + " is not a list of guids.");
        }
        return ImmutableSet.copyOf(guids);
    }

    /** The entity with this guid, and then those that it owns. */
    List<ExportedEntity> entities(String guid) throws IOException {
        JsonObject entry = json.read(bytes(guid + ".json"));
        List<ExportedEntity> entities = new ArrayList<>();
        entities.add(entry.object("entity", ExportedEntity::read));
        JsonObject referred = new JsonObject(entry.map("referredEntities"));
        referred.fields().keySet().forEach(key -> entities.add(referred.object(key, ExportedEntity::read)));
        return entities;
    }

    private byte[] bytes(String name) throws IOException {
        ZipEntry entry = zip.getEntry(name);
        if (entry == null) {
            throw new IOException("the archive has no " + name + ".");
        }
        try (InputStream in = zip.getInputStream(entry)) {
            byte[] bytes = in.readNBytes(limits.messageBytes());
            if (in.read() >= 0) {
                throw new IOException(name + " is larger than the limit of " + limits.messageBytes()
                        + " bytes (limits.messageBytes).");
            }
            return bytes;
        }
    }

    @Override
    public void close() throws IOException {
        zip.close();
    }
}
