package dev.topple.graph;

import dev.topple.model.entity.DeleteMode;
import org.jspecify.annotations.Nullable;

/**
 * What a delete or a rename leaves under a name, so that older messages can tell that they are late.
 *
 * @param cascade false if the delete followed ownership alone
 * @param renamedTo set by a rename
 */
public record Tombstone(
        Stamp stamp,
        DeleteMode mode,
        boolean cascade,
        @Nullable String renamedTo) {
    public static Tombstone ofRename(Stamp stamp, String newName) {
        return new Tombstone(stamp, DeleteMode.SOFT, false, newName);
    }

    public Tombstone stamped(Stamp now) {
        return new Tombstone(now, mode, cascade, renamedTo);
    }
}
