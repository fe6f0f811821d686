package dev.topple.backfill.hive;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.topple.backfill.BackfillException;
import dev.topple.backfill.BackfillSource;
import dev.topple.backfill.Coverage;
import dev.topple.backfill.JdbcEndpoint;
import dev.topple.backfill.QualifiedNames;
import dev.topple.backfill.hive.HiveSettings.Paging;
import dev.topple.model.hook.HookMessage;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Reads the default catalog of a Hive metastore from its PostgreSQL, MariaDB or MySQL database: databases by name,
 * then tables by id. Each page is one read-only snapshot, so a table that is altered meanwhile is seen as it was
 * before or after, never half of each. Any failed query fails the read.
 */
public final class HiveMetastoreSource implements BackfillSource {
    /** What a read will fetch. {@code filter} is the condition on tables. */
    private record Plan(List<HiveDatabase> selected, List<HiveDatabase> others, String filter, List<Page> pages) {}

    private final JdbcEndpoint endpoint;
    private final HiveSettings settings;
    private final QualifiedNames names;

    public HiveMetastoreSource(JdbcEndpoint endpoint, HiveSettings settings) {
        this.endpoint = endpoint;
        this.settings = settings;
        this.names = new QualifiedNames(settings.namespace());
    }

    /** The pages that a read would fetch now. */
    public List<Page> plan() {
        try (MetastorePool pool = new MetastorePool(endpoint, 1)) {
            return pool.run(this::plan).pages();
        }
    }

    @Override
    public Coverage read(Consumer<HookMessage.Upsert> sink) {
        Coverage.Builder coverage = new Coverage.Builder();
        HiveMessages messages = new HiveMessages(names, coverage);
        try (MetastorePool pool = new MetastorePool(endpoint, settings.parallelism())) {
            Plan plan = pool.run(this::plan);
            plan.selected().forEach(database -> sink.accept(messages.database(database)));
            Map<Long, HiveDatabase> byId = Maps.uniqueIndex(plan.selected(), HiveDatabase::id);
            pool.<List<HiveTable>>runInOrder(
                    Lists.transform(plan.pages(), page -> metastore -> metastore.tables(plan.filter(), page)),
                    tables -> {
                        for (HiveTable table : tables) {
                            HiveDatabase database = byId.get(table.databaseId());
                            if (database != null) {
                                sink.accept(messages.table(database.name(), table));
                            }
                        }
                    });
            cover(plan, coverage);
        }
        return coverage.build();
    }

    private Plan plan(Metastore metastore) throws SQLException {
        Map<Boolean, List<HiveDatabase>> databases =
                metastore.databases().stream().collect(Collectors.partitioningBy(this::isSelected));
        List<HiveDatabase> selected = requireNonNull(databases.get(true));
        List<HiveDatabase> others = requireNonNull(databases.get(false));
        Set<String> missing = Sets.difference(
                settings.databases(), selected.stream().map(HiveDatabase::name).collect(toSet()));
        if (!missing.isEmpty()) {
            throw new BackfillException("Cannot read " + missing + ": the metastore at " + endpoint
                    + " has no such database. To prune a dropped database, read the whole namespace.");
        }
        if (selected.isEmpty()) {
            throw new BackfillException("Cannot read the metastore at " + endpoint
                    + ": it has no database, not even 'default'. Check that this is the one that Hive uses.");
        }
        String filter = others.isEmpty() ? "1 = 1" : Metastore.within(selected);
        return new Plan(
                selected,
                others,
                filter,
                settings.paging() == Paging.RANGE
                        ? metastore.ranges(filter, settings.partitionSize())
                        : metastore.rowPages(filter, settings.partitionSize()));
    }

    private boolean isSelected(HiveDatabase database) {
        return database.inDefaultCatalog()
                && (settings.databases().isEmpty() || settings.databases().contains(database.name()));
    }

    private void cover(Plan plan, Coverage.Builder coverage) {
        if (settings.paging() == Paging.OFFSET) {
            return;
        }
        if (settings.databases().isEmpty()) {
            coverage.complete(names.under(HiveMessages.DATABASE));
            coverage.complete(names.under(HiveMessages.TABLE));
        }
        settings.databases().forEach(database -> coverage.complete(names.under(HiveMessages.TABLE, database)));
        for (HiveDatabase database : plan.selected()) {
            if (database.keepsTablesElsewhere()) {
                coverage.omitted("table lists of remote databases");
                coverage.unread(names.under(HiveMessages.TABLE, database.name()));
            }
        }
        // A hook in another catalog may write to the same namespace, with or without the catalog in its names.
        for (HiveDatabase other : plan.others()) {
            if (!other.inDefaultCatalog()) {
                coverage.omitted("databases outside the catalog 'hive'");
                for (String prefix : List.of(other.name(), other.catalog() + ":" + other.name())) {
                    coverage.saw(HiveMessages.DATABASE, names.of(prefix));
                    coverage.unread(names.under(HiveMessages.TABLE, prefix));
                }
            }
        }
    }
}
