package dev.topple.model.hook;

import dev.topple.model.type.EntityType;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Points at an entity: by guid, or by type and unique attributes. */
public record Reference(
        @Nullable String guid,
        @Nullable String typeName,
        Map<String, Object> uniqueAttributes,
        @Nullable String relationshipType) {
    public static Reference byName(String typeName, String qualifiedName) {
        return new Reference(null, typeName, Map.of(EntityType.QUALIFIED_NAME, qualifiedName), null);
    }

    public static Reference byGuid(String guid) {
        return new Reference(guid, null, Map.of(), null);
    }

    public Reference through(String relationship) {
        return new Reference(guid, typeName, uniqueAttributes, relationship);
    }
}
