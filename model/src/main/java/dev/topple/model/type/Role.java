package dev.topple.model.type;

import org.jspecify.annotations.Nullable;

/**
 * One side of a kind of link. Links are stored under their role, so they outlive any change of rules.
 *
 * @param kind a relationship's name, or the path of an attribute that holds references
 * @param first true on the side of {@code endDef1}, or of the attribute
 */
public record Role(String kind, boolean first) {
    public Role opposite() {
        return new Role(kind, !first);
    }

    /** The role of references that {@code attribute} holds, directly or in the given field of a struct. */
    public static Role of(Attribute attribute, @Nullable Attribute structField) {
        return new Role(structField == null ? attribute.path() : attribute.path() + "/" + structField.path(), true);
    }
}
