package dev.topple.api;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How far a command has come, summed over its estates.
 *
 * @param done false while it waits its turn or has steps left
 * @param cascade the cascade that it made or worked on
 * @param url where to ask again; null for a dry run
 */
public record CommandView(
        boolean done,
        Map<String, Long> counts,
        List<String> notes,
        @Nullable String cascade,
        @Nullable String url) {}
