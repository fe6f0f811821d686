package dev.topple.model.entity;

import org.jspecify.annotations.Nullable;

/**
 * Why an entity was deleted.
 *
 * @param size how many deletes of this cascade the transaction holds
 * @param depth the number of hops from the root
 * @param via the relationship, attribute or processor through which the rule reached the entity
 * @param from the entity that led here; null for a root
 * @param replacedBy the renamed entity that took over this one's name, which is therefore still live
 * @param rules the fingerprint of the rules in force
 */
public record Deletion(
        DeleteMode mode,
        Guid cascadeId,
        int size,
        int depth,
        String rule,
        @Nullable String via,
        @Nullable Guid from,
        Root root,
        @Nullable Guid replacedBy,
        String rules) {
    public static final String ROOT_RULE = "root";

    /** The entity at which the walk began. */
    public record Root(String guid, String typeName, String qualifiedName) {}
}
