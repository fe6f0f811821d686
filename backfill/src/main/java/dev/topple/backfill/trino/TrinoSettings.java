package dev.topple.backfill.trino;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedSet;
import java.util.Map;
import java.util.Set;

/**
 * What to read from Trino, and what to call it.
 *
 * @param instance the name of the {@code trino_instance}, which ends every qualified name
 * @param catalogs none for all but {@code system}
 * @param links from a catalog to the namespace of the Hive metastore behind it
 */
public record TrinoSettings(String instance, Set<String> catalogs, Map<String, String> links) {
    public TrinoSettings {
        catalogs = ImmutableSortedSet.copyOf(catalogs);
        links = ImmutableMap.copyOf(links);
    }
}
