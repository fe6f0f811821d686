package dev.topple.model.wire;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import dev.topple.model.hook.Draft;
import dev.topple.model.hook.HookMessage;
import dev.topple.model.hook.Reference;
import dev.topple.model.hook.Refusal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads the entities of one V1 message, where they nest inside each other and {@code jsonClass} tells what is what.
 *
 * <pre>{@code
 * {"jsonClass": "...$_Reference", "id": {"id": "-2", "typeName": "hive_table"}, "typeName": "hive_table",
 *  "values": {"db": {"jsonClass": "...$_Id", "id": "-1", "typeName": "hive_db"}}, "traitNames": [], "traits": {}}
 * }</pre>
 */
final class V1Reader {
    private final Map<String, Draft> nested = new LinkedHashMap<>();
    private final Set<String> seen = new HashSet<>();

    static HookMessage upsert(JsonObject message) {
        if (!message.has("entities")) {
            throw message.expected("entities", "a list");
        }
        V1Reader reader = new V1Reader();
        return new HookMessage.Upsert(
                message.objects("entities", (entity, index) -> reader.draft(entity, "entities[" + index + "]")),
                reader.nested);
    }

    static HookMessage partialUpdate(JsonObject message) {
        V1Reader reader = new V1Reader();
        return new HookMessage.PartialUpdate(
                target(message), message.object("entity", entity -> reader.draft(entity, "entity")), reader.nested);
    }

    static Reference target(JsonObject message) {
        return new Reference(
                null,
                message.text("typeName"),
                Map.of(message.text("attribute"), message.text("attributeValue")),
                null);
    }

    private Draft draft(JsonObject entity, String place) {
        List<Object> classifications = new ArrayList<>();
        if (entity.fields().get("traitNames") instanceof List<?> names) {
            for (Object name : names) {
                if (!(name instanceof String text) || text.isEmpty()) {
                    throw new Refusal(
                            Refusal.Reason.MALFORMED_MESSAGE,
                            "traitNames[" + classifications.size() + "]",
                            "expected the name of a trait, found " + JsonObject.describe(name) + ".");
                }
                Object trait = entity.map("traits").get(text);
                classifications.add(
                        trait == null ? Map.of("typeName", text) : struct(JsonObject.of(trait), place + ".traits"));
            }
        }
        return new Draft(
                entity.text("typeName"),
                entity.has("id") ? id(entity) : null,
                values(entity, place),
                Collections.emptyMap(),
                classifications.isEmpty() ? Map.of() : Map.of("classifications", classifications),
                place,
                true);
    }

    private static String id(JsonObject entity) {
        return entity.object("id", id -> id.text("id"));
    }

    private Map<String, @Nullable Object> values(JsonObject holder, String place) {
        return convertAll(holder.map("values"), place + ".values");
    }

    private Map<String, @Nullable Object> convertAll(Map<String, @Nullable Object> fields, String place) {
        Map<String, @Nullable Object> converted = new LinkedHashMap<>();
        fields.forEach((name, value) -> {
            try {
                converted.put(name, convert(value, Ascii.truncate(place + "." + name, 500, "...")));
            } catch (Refusal e) {
                throw e.within(name);
            }
        });
        return converted;
    }

    private @Nullable Object convert(@Nullable Object value, String place) {
        if (value instanceof List<?> list) {
            List<@Nullable Object> converted = new ArrayList<>();
            list.forEach(element -> converted.add(convert(element, place + "[" + converted.size() + "]")));
            return converted;
        }
        if (!(value instanceof Map<?, ?>)) {
            return value;
        }
        JsonObject json = JsonObject.of(value);
        String jsonClass = json.fields().get("jsonClass") instanceof String name ? name : "";
        return switch (jsonClass.substring(jsonClass.lastIndexOf('$') + 1)) {
            case "_Id" -> new Reference(json.text("id"), json.optionalText("typeName"), Map.of(), null);
            case "_Struct" -> struct(json, place);
            case "_Reference" -> nestedEntity(json, place);
            default -> convertAll(json.fields(), place);
        };
    }

    private Map<String, Object> struct(JsonObject json, String place) {
        return ImmutableMap.of("typeName", json.text("typeName"), "attributes", values(json, place));
    }

    private Reference nestedEntity(JsonObject json, String place) {
        String guid = id(json);
        boolean first = json.map("values").values().stream().anyMatch(Objects::nonNull) && seen.add(guid);
        Draft draft = draft(json, place);
        if (first) {
            nested.put(guid, draft);
        }
        return new Reference(guid, draft.typeName(), Map.of(), null);
    }
}
