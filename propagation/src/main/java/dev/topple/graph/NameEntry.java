package dev.topple.graph;

import dev.topple.model.entity.Guid;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of one name of one type.
 *
 * @param holder the live entity, which may be a shell
 * @param holders how many have held the name, so that each gets a guid of its own
 * @param lastGrave of the last entity that was deleted under it
 */
public record NameEntry(
        @Nullable Guid holder,
        int holders,
        @Nullable Tombstone tombstone,
        @Nullable Grave lastGrave) {
    public static final NameEntry UNKNOWN = new NameEntry(null, 0, null, null);

    public NameEntry heldBy(Guid guid) {
        return new NameEntry(guid, holders + 1, tombstone, lastGrave);
    }

    public NameEntry freed() {
        return new NameEntry(null, holders, tombstone, lastGrave);
    }

    public NameEntry withTombstone(@Nullable Tombstone left) {
        return new NameEntry(holder, holders, left, lastGrave);
    }

    public NameEntry withGrave(@Nullable Grave grave) {
        return new NameEntry(holder, holders, tombstone, grave);
    }
}
