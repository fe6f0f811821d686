package dev.topple.model.wire;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.topple.model.hook.Reference;
import dev.topple.model.hook.Refusal;
import dev.topple.model.hook.Refusal.Reason;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Atlas's object id.
 *
 * <pre>{@code
 * {"guid": "-1", "typeName": "hive_db", "uniqueAttributes": {"qualifiedName": "shop@primary"}, "relationshipType": "hive_table_db"}
 * }</pre>
 */
public final class ReferenceFormat {
    private ReferenceFormat() {}

    /** Reads a value that stands where the model expects a reference. */
    public static Reference read(@Nullable Object value) {
        return value instanceof Reference reference ? reference : read(JsonObject.of(value));
    }

    static Reference read(JsonObject json) {
        String guid = json.optionalText("guid");
        String typeName = json.optionalText("typeName");
        Map<String, Object> unique = withoutNulls(json.map("uniqueAttributes"));
        boolean hasGuid = guid != null && !guid.isEmpty();
        if (!hasGuid && (typeName == null || unique.isEmpty())) {
            throw new Refusal(
                    Reason.BAD_REFERENCE, "", "a reference needs a guid, or a typeName with uniqueAttributes.");
        }
        return new Reference(hasGuid ? guid : null, typeName, unique, json.optionalText("relationshipType"));
    }

    public static Map<String, Object> fields(Reference reference) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("guid", reference.guid());
        fields.put("typeName", reference.typeName());
        fields.put("uniqueAttributes", reference.uniqueAttributes().isEmpty() ? null : reference.uniqueAttributes());
        fields.put("relationshipType", reference.relationshipType());
        return withoutNulls(fields);
    }

    private static Map<String, Object> withoutNulls(Map<String, @Nullable Object> fields) {
        return Iterables.any(fields.values(), Objects::isNull)
                ? ImmutableMap.copyOf(Maps.filterValues(fields, Objects::nonNull))
                : fields;
    }
}
