package dev.topple.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The service at a glance. Rates come from the counters of two readings and their times.
 *
 * @param user the caller, who may change things if {@code admin}
 * @param instances the one that was asked, and those that have an estate
 */
public record StatusView(
        long time, String user, boolean admin, String rules, List<EstateStatus> estates, List<Load> instances) {
    /** One estate. With an {@code error} it cannot answer, and only the alerts of the instance that was asked say anything. */
    public record EstateStatus(
            String name,
            @Nullable String owner,
            int held,
            List<String> alerts,
            @Nullable String error) {}

    /** What one instance has done since it started, and how many records it has yet to apply. */
    public record Load(String address, long messages, long events, long deletes, long deadLetters, long lag) {}
}
