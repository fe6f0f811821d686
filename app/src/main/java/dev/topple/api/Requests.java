package dev.topple.api;

import static java.util.Objects.requireNonNullElse;

import dev.topple.model.entity.DeleteMode;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The bodies of the requests that change something. Times are epoch milliseconds. */
public interface Requests {
    /** Of a {@code guid}, or of a {@code type} and a {@code name}. */
    record Delete(
            @Nullable String guid,
            @Nullable String type,
            @Nullable String name,
            @Nullable Boolean cascade,
            @Nullable DeleteMode mode,
            @Nullable String plan) {}

    record RestoreUnder(
            @Nullable String type,
            @Nullable String name,
            @Nullable Long since) {}

    record Purge(@Nullable Long before) {}

    /**
     * Hook messages, each a create with its envelope, as text.
     *
     * @param links from a Trino catalog to the namespace of its Hive sources
     */
    record Backfill(List<String> messages, boolean keepGuids, Map<String, String> links) {
        public Backfill {
            messages = List.copyOf(messages);
            links = Map.copyOf(requireNonNullElse(links, Map.of()));
        }
    }

    /** Names that a source did not have at that time. */
    record Prune(List<Name> names, long time, Map<String, String> links) {
        public Prune {
            names = List.copyOf(names);
            links = Map.copyOf(requireNonNullElse(links, Map.of()));
        }
    }

    record Name(@Nullable String type, @Nullable String name) {}

    /** Every live entity, unless {@code deletedSince} is given. */
    record Republish(@Nullable Long deletedSince) {}

    /** Either {@code ids}, or {@code all}, which {@code reason} may narrow. */
    record Retry(
            @Nullable List<String> ids,
            boolean all,
            @Nullable String reason) {}
}
