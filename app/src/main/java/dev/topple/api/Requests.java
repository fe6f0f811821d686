package dev.topple.api;

import dev.topple.model.entity.DeleteMode;
import java.util.List;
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

    /** Every live entity, unless {@code deletedSince} is given. */
    record Republish(@Nullable Long deletedSince) {}

    /** Either {@code ids}, or {@code all}, which {@code reason} may narrow. */
    record Retry(
            @Nullable List<String> ids,
            boolean all,
            @Nullable String reason) {}
}
