package dev.topple.model.wire;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.topple.model.hook.Draft;
import dev.topple.model.hook.HookMessage;
import dev.topple.model.hook.Notification;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;

/** Writes hook notifications as an Atlas hook would: V2, enveloped, and compressed and split where they are large. */
public final class HookWriter {
    /** Atlas's own limit, which fits a broker's default record size. */
    public static final int MAX_RECORD_BYTES = 999_488;

    private static final ImmutableMap<String, Object> VERSION =
            ImmutableMap.of("version", "1.0.0", "versionParts", List.of(1));

    private HookWriter() {}

    /** One envelope, however large. */
    public static byte[] write(Notification notification) {
        return JsonOutput.of(ImmutableMap.of(
                "version",
                VERSION,
                "msgCompressionKind",
                "NONE",
                "msgSplitIdx",
                1,
                "msgSplitCount",
                1,
                "msgCreatedBy",
                notification.user(),
                "msgCreationTime",
                notification.time(),
                "spooled",
                notification.spooled(),
                "message",
                message(notification)));
    }

    /** The records that carry a document: itself if it is within {@code maxBytes}, and else its gzipped slices. */
    public static List<byte[]> records(byte[] document, int maxBytes) {
        if (document.length <= maxBytes) {
            return List.of(document);
        }
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(Base64.getEncoder().wrap(packed))) {
            out.write(document);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        List<String> slices = Splitter.fixedLength(maxBytes).splitToList(packed.toString(US_ASCII));
        String id = UUID.nameUUIDFromBytes(document) + "_0";
        return IntStream.range(0, slices.size())
                .mapToObj(index -> JsonOutput.of(ImmutableMap.of(
                        "version",
                        VERSION,
                        "msgId",
                        id,
                        "msgCompressionKind",
                        "GZIP",
                        "msgSplitIdx",
                        index,
                        "msgSplitCount",
                        slices.size(),
                        "message",
                        slices.get(index))))
                .toList();
    }

    private static Map<String, Object> message(Notification notification) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("type", notification.type());
        json.put("user", notification.user());
        if (notification.message() instanceof HookMessage.Upsert upsert) {
            json.put("entities", entities(upsert));
        } else if (notification.message() instanceof HookMessage.PartialUpdate update) {
            json.put("entityId", update.target());
            json.put(
                    "entity",
                    ImmutableMap.of(
                            "referredEntities",
                            Maps.transformValues(update.referred(), HookWriter::entity),
                            "entity",
                            entity(update.entity())));
        } else if (notification.message() instanceof HookMessage.Delete delete) {
            json.put("entities", delete.targets());
            if (!delete.cascade()) {
                json.put("cascade", false);
            }
            if (delete.mode() != null) {
                json.put("deleteType", delete.mode().name());
            }
        }
        return json;
    }

    /** The plain values that {@link V2Reader#entities} reads. */
    public static Map<String, Object> entities(HookMessage.Upsert upsert) {
        return ImmutableMap.of(
                "referredEntities",
                Maps.transformValues(upsert.referred(), HookWriter::entity),
                "entities",
                Lists.transform(upsert.entities(), HookWriter::entity));
    }

    private static Map<String, Object> entity(Draft draft) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("typeName", draft.typeName());
        json.put("attributes", draft.attributes());
        if (draft.guid() != null) {
            json.put("guid", draft.guid());
        }
        json.putAll(draft.annotations());
        json.put("relationshipAttributes", draft.relationships());
        return json;
    }
}
