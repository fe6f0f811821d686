package dev.topple.benchmark;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.fixtures.Hive;
import dev.topple.fixtures.Messages;
import dev.topple.fixtures.Trino;
import dev.topple.model.hook.HookMessage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Seeded hook traffic for one growing warehouse. Names come in no order, and later work touches tables of any age. */
final class Workload {
    /** No message is as late as this. */
    static final long LATEST = 1_790_100_000_000L;

    private static final int DATABASES = 200;
    private static final ImmutableList<String> COLUMNS = ImmutableList.of(
            "id",
            "customer_id",
            "order_id",
            "created_at",
            "updated_at",
            "status",
            "amount",
            "currency",
            "country",
            "region",
            "channel",
            "product_code",
            "quantity",
            "unit_price",
            "discount",
            "tax_rate",
            "note",
            "source_system",
            "batch_id",
            "is_deleted");

    /** Records to send, and the number of entities in them. */
    static final class Batch {
        final List<byte[]> records = new ArrayList<>();
        long entities;
    }

    private final Random random;
    /** The ingested tables that are still there. */
    private final List<String> wideTables = new ArrayList<>();

    private final List<String> narrowTables = new ArrayList<>();
    private final Map<String, List<String>> narrowColumns = new HashMap<>();
    private long time = 1_790_000_000_000L;
    private int serial;
    private Batch batch = new Batch();

    Workload(long seed) {
        random = new Random(seed);
    }

    Batch databases() {
        add(Trino.catalog());
        IntStream.range(0, DATABASES).forEach(i -> createDatabase("db" + i));
        return take();
    }

    /** Tables of twenty columns, half of them with a Trino alias, all over the warehouse. */
    Batch ingest(long entities) {
        while (batch.entities < entities) {
            wideTables.add(createWide(anyDatabase()));
        }
        return take();
    }

    /** The same, all in one new database, and no more than a cascade of this size would take. */
    Batch fill(String database, long entities) {
        createDatabase(database);
        while (batch.entities + 2L * COLUMNS.size() + 4 <= entities) {
            createWide(database);
        }
        return take();
    }

    Batch dropDatabase(String database) {
        add(Hive.dropDatabase(database));
        return take();
    }

    /** Adds tables of one column to these databases, so that the link to the parent is a large part of the work. */
    Batch children(List<String> databases, int each) {
        databases.forEach(database -> add(Hive.database(database)));
        databases.forEach(database -> IntStream.range(0, each).forEach(i -> add(Hive.table(newTable(database), "id"))));
        return take();
    }

    /** Drops of ingested tables, by table. */
    Map<String, byte[]> drops(int count) {
        Map<String, byte[]> drops = new LinkedHashMap<>();
        Stream.generate(() -> removeAny(wideTables))
                .limit(count)
                .forEach(table -> drops.put(table, Messages.json(Hive.dropTable(table), ++time)));
        return drops;
    }

    /** Statements in the proportions of a recording of real Hive, on tables of three to six columns. */
    Batch mix(int messages) {
        while (batch.records.size() < messages) {
            int choice = random.nextInt(208);
            if (choice < 50 || narrowTables.size() < 100) {
                readInTrino(createNarrow(anyDatabase()));
            } else if (choice < 83) {
                alter(any(narrowTables));
            } else if (choice < 96) {
                rename(removeAny(narrowTables));
            } else if (choice < 168) {
                add(Hive.insert(any(wideTables), any(narrowTables), COLUMNS.subList(0, 3), time));
            } else if (choice < 202) {
                add(Hive.dropTable(
                        removeAny(random.nextInt(4) == 0 && wideTables.size() > 2000 ? wideTables : narrowTables)));
            } else {
                String database = "scratch" + ++serial;
                createDatabase(database);
                String table = newTable(database);
                List.of(
                                Hive.tableWithDdl(table, COLUMNS.subList(0, 4), time),
                                Hive.dropTable(table),
                                Hive.dropDatabase(database))
                        .forEach(this::add);
            }
        }
        return take();
    }

    private void createDatabase(String name) {
        add(Hive.database(name));
        add(Trino.schema(name));
    }

    @CanIgnoreReturnValue
    private String createWide(String database) {
        String table = newTable(database);
        add(Hive.tableWithDdl(table, COLUMNS, time));
        if (random.nextBoolean()) {
            add(Trino.table(table, COLUMNS));
        }
        return table;
    }

    private String createNarrow(String database) {
        String table = newTable(database);
        narrowTables.add(table);
        write(table, COLUMNS.subList(0, 3 + random.nextInt(4)));
        return table;
    }

    /** Drops, renames or adds the last column. */
    private void alter(String table) {
        List<String> columns = new ArrayList<>(columnsOf(table));
        String added = "extra" + ++serial;
        int choice = columns.size() > 3 ? random.nextInt(3) : 2;
        String removed = choice < 2 ? columns.remove(columns.size() - 1) : "";
        if (choice > 0) {
            columns.add(added);
        }
        if (choice == 1) {
            add(Hive.renameColumn(table, removed, added));
        }
        write(table, columns);
        readInTrino(table);
    }

    private void rename(String table) {
        String renamed = newTable(random.nextInt(4) == 0 ? anyDatabase() : table.substring(0, table.indexOf('.')));
        Hive.renameTable(table, renamed, columnsOf(table)).forEach(this::add);
        narrowTables.add(renamed);
        narrowColumns.put(renamed, narrowColumns.remove(table));
        readInTrino(renamed);
    }

    private void write(String table, List<String> columns) {
        narrowColumns.put(table, columns);
        add(Hive.tableWithDdl(table, columns, time));
    }

    private void readInTrino(String table) {
        add(Trino.schema(table.substring(0, table.indexOf('.'))));
        add(Trino.table(table, columnsOf(table)));
    }

    private List<String> columnsOf(String table) {
        return requireNonNull(narrowColumns.get(table));
    }

    private String anyDatabase() {
        return "db" + random.nextInt(DATABASES);
    }

    private String newTable(String database) {
        return database + "." + Integer.toString(random.nextInt(1 << 25), 36) + "_table_" + ++serial;
    }

    private String any(List<String> tables) {
        return tables.get(random.nextInt(tables.size()));
    }

    private String removeAny(List<String> tables) {
        Collections.swap(tables, random.nextInt(tables.size()), tables.size() - 1);
        return tables.remove(tables.size() - 1);
    }

    private void add(HookMessage message) {
        batch.records.add(Messages.json(message, ++time));
        batch.entities += message instanceof HookMessage.Upsert upsert
                ? upsert.entities().size() + upsert.referred().size()
                : 1;
    }

    private Batch take() {
        Batch full = batch;
        batch = new Batch();
        return full;
    }
}
