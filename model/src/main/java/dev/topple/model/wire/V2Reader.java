package dev.topple.model.wire;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.topple.model.hook.Draft;
import dev.topple.model.hook.HookMessage;
import dev.topple.model.hook.Reference;
import dev.topple.model.hook.Refusal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the entities of V2 messages: {@code {"entities": [...], "referredEntities": {"-2": {...}}}}. */
public final class V2Reader {
    private static final String[] ANNOTATIONS = {"classifications", "labels", "customAttributes", "businessAttributes"};

    private V2Reader() {}

    static HookMessage.Upsert upsert(JsonObject message) {
        return message.object("entities", V2Reader::entities);
    }

    /** Reads {@code entities} and {@code referredEntities}. */
    public static HookMessage.Upsert entities(JsonObject body) {
        return new HookMessage.Upsert(
                body.objects(
                        "entities",
                        (entity, index) ->
                                draft(entity, entity.text("typeName"), null, "entities.entities[" + index + "]")),
                referred(body, "entities"));
    }

    static HookMessage partialUpdate(JsonObject message) {
        Reference target = message.object("entityId", ReferenceFormat::read);
        return message.object(
                "entity",
                body -> new HookMessage.PartialUpdate(
                        target,
                        body.object(
                                "entity",
                                entity -> draft(
                                        entity,
                                        requireNonNullElse(entity.optionalText("typeName"), ""),
                                        null,
                                        "entity.entity")),
                        referred(body, "entity")));
    }

    static List<Reference> deleteTargets(JsonObject message) {
        if (!message.has("entities")) {
            throw message.expected("entities", "a list");
        }
        return message.objects("entities", (target, index) -> ReferenceFormat.read(target));
    }

    private static Map<String, Draft> referred(JsonObject body, String place) {
        JsonObject byGuid = new JsonObject(body.map("referredEntities"));
        Map<String, Draft> drafts =
                Maps.newLinkedHashMapWithExpectedSize(byGuid.fields().size());
        try {
            for (String guid : byGuid.fields().keySet()) {
                drafts.put(
                        guid,
                        byGuid.object(
                                guid,
                                entity -> draft(
                                        entity, entity.text("typeName"), guid, place + ".referredEntities." + guid)));
            }
        } catch (Refusal e) {
            throw e.within("referredEntities");
        }
        return drafts;
    }

    private static Draft draft(JsonObject entity, String typeName, @Nullable String key, String place) {
        Map<String, Object> annotations = Map.of();
        for (String name : ANNOTATIONS) {
            Object value = entity.fields().get(name);
            if (value != null) {
                annotations = ImmutableMap.<String, Object>builder()
                        .putAll(annotations)
                        .put(name, value)
                        .buildOrThrow();
            }
        }
        entity.objects("classifications", (classification, index) -> classification.text("typeName"));
        return new Draft(
                typeName,
                key != null ? key : entity.optionalText("guid"),
                entity.map("attributes"),
                entity.map("relationshipAttributes"),
                annotations,
                place);
    }
}
