package dev.topple.api;

import java.util.List;

/**
 * What a batch of backfilled messages, or of names to prune, came to.
 *
 * @param changed the places in the batch of those that change the graph
 * @param refusals why messages were refused, which were therefore not sent
 * @param unlisted the Trino tables that keep columns which their messages leave out
 * @param live the places of the names to prune that a live entity has
 */
public record BatchView(
        List<Integer> changed, List<String> notes, List<String> refusals, List<Unlisted> unlisted, List<Integer> live) {
    /** Columns that a message leaves out, of the {@code known} ones that the graph has for its table. */
    public record Unlisted(String table, int known, List<String> columns) {}
}
