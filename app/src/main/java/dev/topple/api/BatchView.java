package dev.topple.api;

import java.util.List;

/**
 * What a batch of backfilled messages, or of names to prune, came to.
 *
 * @param changed the places in the batch of those that change the graph
 * @param refusals why messages were refused, which were therefore not sent
 */
public record BatchView(List<Integer> changed, List<String> notes, List<String> refusals) {}
