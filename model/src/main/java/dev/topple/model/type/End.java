package dev.topple.model.type;

import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A way in which entities of one type are linked to others.
 *
 * @param name the attribute under which messages send it; empty at the far side of a plain reference
 * @param inverse the role that {@code inverseRef} keeps in step with this one
 * @param renamedAttributes from the attribute of a renamed entity to the attribute of the far end that copies it
 */
public record End(
        Role role,
        String name,
        String farType,
        Set<Trait> traits,
        @Nullable Role inverse,
        Map<String, String> renamedAttributes) {
    /** The flags of an end. */
    public enum Trait {
        /** Declared by a relationship, and so no attribute value. */
        RELATIONSHIP,
        SINGLE,
        OWNS,
        OWNED,
        /** The far end is the relationship's container, as a database is for its tables. */
        CONTAINED,
        PROPAGATES_DELETE,
        PROPAGATES_RENAME,
        INVERSE_COMPOSITE
    }

    public boolean is(Trait trait) {
        return traits.contains(trait);
    }

    /** Whether a link on this end says what the entity belongs to: its owner or its container. */
    public boolean leadsToParent() {
        return is(Trait.OWNED) || is(Trait.CONTAINED) || is(Trait.INVERSE_COMPOSITE);
    }
}
