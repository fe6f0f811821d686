package dev.topple.backfill.hive;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableSet;
import java.util.Locale;
import java.util.Set;

/**
 * What to read from a metastore, and how.
 *
 * @param namespace the hook's {@code atlas.metadata.namespace}
 * @param databases none for all
 * @param partitionSize the ids in a range, or the rows in a page
 * @param parallelism the number of connections; one more page than this is in memory at most
 */
public record HiveSettings(String namespace, Set<String> databases, Paging paging, int partitionSize, int parallelism) {
    public static final int DEFAULT_PARTITION_SIZE = 500;
    public static final int DEFAULT_PARALLELISM = 4;

    /** How tables are cut into pages. */
    public enum Paging {
        /** By spans of ids. */
        RANGE,
        /** By row numbers, for comparison. A drop during the read makes it skip a table, so it covers none. */
        OFFSET
    }

    public HiveSettings {
        checkArgument(partitionSize > 0, "Cannot use a partition size of %s: it must be 1 or more.", partitionSize);
        checkArgument(parallelism > 0, "Cannot use a parallelism of %s: it must be 1 or more.", parallelism);
        databases = databases.stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .sorted()
                .collect(ImmutableSet.toImmutableSet());
    }

    public static HiveSettings of(String namespace) {
        return new HiveSettings(namespace, Set.of(), Paging.RANGE, DEFAULT_PARTITION_SIZE, DEFAULT_PARALLELISM);
    }
}
