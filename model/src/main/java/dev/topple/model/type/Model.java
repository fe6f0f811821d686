package dev.topple.model.type;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Every entity and struct type, with inheritance and relationship ends worked out. */
public record Model(Map<String, EntityType> entityTypes, Map<String, StructType> structTypes) {
    public Model {
        entityTypes = ImmutableMap.copyOf(entityTypes);
        structTypes = ImmutableMap.copyOf(structTypes);
    }

    /** Null for a type that this model lacks, which a stored graph may still hold. */
    public @Nullable EntityType find(String typeName) {
        return entityTypes.get(typeName);
    }

    public StructType struct(String typeName) {
        return requireNonNull(structTypes.get(typeName), typeName);
    }

    public boolean isA(String typeName, String ancestor) {
        EntityType type = find(typeName);
        return type != null && type.isA(ancestor);
    }
}
