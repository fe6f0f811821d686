package dev.topple.model.type;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A declared attribute of an entity or struct type. */
public record Attribute(
        String declaredBy,
        String name,
        DataType type,
        Set<Trait> traits,
        @Nullable String inverse) {
    /** The flags of a declaration. */
    public enum Trait {
        MANDATORY,
        UNIQUE,
        IN_NOTIFICATIONS,
        /** Neither order nor repetition in the list matters. */
        SET,
        APPEND_ON_PARTIAL_UPDATE,
        OWNED_REFERENCE,
        INVERSE_COMPOSITE,
        SOFT_REFERENCE
    }

    public boolean is(Trait trait) {
        return traits.contains(trait);
    }

    /** As in {@code hive_table.owner}. */
    public String path() {
        return declaredBy + "." + name;
    }
}
