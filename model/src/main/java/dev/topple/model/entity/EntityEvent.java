package dev.topple.model.entity;

import org.jspecify.annotations.Nullable;

/**
 * One change to one entity.
 *
 * @param time of the message that caused it, in epoch milliseconds
 * @param previousName set by a rename
 * @param deletion set by a delete
 */
public record EntityEvent(
        Guid id,
        Operation operation,
        Entity entity,
        long time,
        String user,
        Source source,
        @Nullable String previousName,
        @Nullable Deletion deletion) {
    /** Atlas's {@code operationType}. */
    public enum Operation {
        ENTITY_CREATE,
        ENTITY_UPDATE,
        ENTITY_DELETE
    }
}
