package dev.topple.api;

import org.jspecify.annotations.Nullable;

/**
 * Which part of a {@link Tree} to show.
 *
 * @param parent whose children to start from; null for the roots
 * @param childType shows only this group of them
 * @param offset how many to pass over in each of their groups
 * @param limit how many to show in any group
 * @param depth how many levels to open
 * @param flat lists the entities instead, by {@code offset} and {@code limit}
 */
public record Window(
        @Nullable String parent, @Nullable String childType, int offset, int limit, int depth, boolean flat) {
    public static final int MAX_DEPTH = 30;
    public static final Window OVERVIEW = new Window(null, null, 0, 5, 12, false);
}
