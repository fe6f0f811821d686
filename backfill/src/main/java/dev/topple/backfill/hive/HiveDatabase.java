package dev.topple.backfill.hive;

import com.google.common.base.Ascii;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code DBS}, with its parameters.
 *
 * @param catalog null before Hive 3, which has no catalogs
 * @param type null before Hive 4
 */
record HiveDatabase(
        long id,
        String name,
        @Nullable String catalog,
        @Nullable String type,
        @Nullable String description,
        @Nullable String location,
        @Nullable String owner,
        @Nullable String ownerType,
        Map<String, @Nullable String> parameters) {
    boolean inDefaultCatalog() {
        return catalog == null || catalog.equals("hive");
    }

    /** Hive 4 asks a connector for the tables of a {@code REMOTE} database, so they have no rows in {@code TBLS}. */
    boolean keepsTablesElsewhere() {
        return type != null && !type.isEmpty() && !Ascii.equalsIgnoreCase(type, "NATIVE");
    }
}
