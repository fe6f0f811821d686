package dev.topple.backfill.hive;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code DBS}, with its parameters.
 *
 * @param catalog null before Hive 3, which has no catalogs
 */
record HiveDatabase(
        long id,
        String name,
        @Nullable String catalog,
        @Nullable String description,
        @Nullable String location,
        @Nullable String owner,
        @Nullable String ownerType,
        Map<String, @Nullable String> parameters) {
    boolean inDefaultCatalog() {
        return catalog == null || catalog.equals("hive");
    }
}
