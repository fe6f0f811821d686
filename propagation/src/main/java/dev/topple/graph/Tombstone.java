package dev.topple.graph;

import dev.topple.model.entity.DeleteMode;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a delete or a rename leaves under a name, so that older messages can tell that they are late.
 *
 * @param cascade false if the delete followed ownership alone
 * @param renamedTo set by a rename
 * @param earlier the one before it under this name. A name that is renamed, used again and dropped has meant two things.
 */
public record Tombstone(
        Stamp stamp,
        DeleteMode mode,
        boolean cascade,
        @Nullable String renamedTo,
        @Nullable Tombstone earlier) {
    /** How many a name keeps. */
    public static final int KEPT = 4;

    public static Tombstone ofDelete(Stamp stamp, DeleteMode mode, boolean cascade) {
        return new Tombstone(stamp, mode, cascade, null, null);
    }

    public static Tombstone ofRename(Stamp stamp, String newName) {
        return new Tombstone(stamp, DeleteMode.SOFT, false, newName, null);
    }

    public Tombstone stamped(Stamp now) {
        return new Tombstone(now, mode, cascade, renamedTo, earlier);
    }

    public Tombstone after(@Nullable Tombstone before) {
        return new Tombstone(stamp, mode, cascade, renamedTo, before);
    }

    /** The earliest that fits, of this one and those before it. */
    public @Nullable Tombstone earliest(Predicate<Tombstone> fits) {
        Tombstone before = earlier == null ? null : earlier.earliest(fits);
        return before == null && fits.test(this) ? this : before;
    }
}
