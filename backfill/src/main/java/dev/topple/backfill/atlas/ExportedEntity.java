package dev.topple.backfill.atlas;

import dev.topple.model.hook.Draft;
import dev.topple.model.wire.JsonObject;
import dev.topple.model.wire.V2Reader;
import java.util.List;
import java.util.Map;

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

    static boolean isDeleted(JsonObject json, String statusField) {
        String status = json.optionalText(statusField);
        return status != null && !status.equals("ACTIVE");
    }
}
