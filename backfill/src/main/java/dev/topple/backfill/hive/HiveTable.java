package dev.topple.backfill.hive;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A row of {@code TBLS} with all that hangs on it. Times are in seconds. */
record HiveTable(
        long id,
        long databaseId,
        String name,
        @Nullable String owner,
        @Nullable String type,
        long createTime,
        long lastAccessTime,
        long retention,
        @Nullable String viewOriginalText,
        @Nullable String viewExpandedText,
        Map<String, @Nullable String> parameters,
        List<Column> partitionKeys,
        @Nullable Storage storage) {
    record Column(String name, String type, @Nullable String comment) {}

    record SortKey(String column, long order) {}

    record SerDe(@Nullable String name, @Nullable String library, Map<String, @Nullable String> parameters) {}

    record Storage(
            @Nullable String location,
            @Nullable String inputFormat,
            @Nullable String outputFormat,
            boolean compressed,
            boolean subdirectories,
            long buckets,
            SerDe serde,
            Map<String, @Nullable String> parameters,
            List<Column> columns,
            List<String> bucketColumns,
            List<SortKey> sortKeys) {}
}
