package dev.topple.backfill.atlas;

import dev.topple.model.hook.Draft;
import dev.topple.model.type.EntityType;
import dev.topple.model.wire.JsonObject;
import dev.topple.model.wire.V2Reader;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An entity as Atlas stored it, with every link that it ever had. */
record ExportedEntity(String guid, Draft draft, boolean deleted, boolean shell) {
    static ExportedEntity read(JsonObject json) {
        return new ExportedEntity(
                json.text("guid"),
                V2Reader.entities(JsonObject.of(Map.of("entities", List.of(json.fields()))))
                        .entities()
                        .get(0),
                isDeleted(json, "status"),
                json.flag("isIncomplete", false));
    }

    /** Its attributes and ends by name. Atlas repeats legacy ends under attributes, without the status of their links. */
    Map<String, @Nullable Object> values(EntityType type) {
        Map<String, @Nullable Object> values = new LinkedHashMap<>(draft.attributes());
        draft.relationships().forEach((name, value) -> {
            if (!type.endsNamed(name).isEmpty()) {
                values.put(name, value);
            }
        });
        return values;
    }

    static boolean isDeleted(JsonObject json, String statusField) {
        String status = json.optionalText(statusField);
        return status != null && !status.equals("ACTIVE");
    }
}
