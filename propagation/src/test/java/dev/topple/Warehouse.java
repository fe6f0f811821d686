package dev.topple;

import dev.topple.fixtures.Hive;
import dev.topple.fixtures.Trino;
import dev.topple.model.hook.HookMessage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** A random history of a small warehouse: what Hive's hook and Trino's reads send, at distinct times, and what is true at the end. */
public final class Warehouse {
    public static final String HIVE = "hive";
    public static final String TRINO = "trino";

    /** The messages of one statement or read share its number. */
    public record Sent(long time, String topic, int statement, HookMessage message) {}

    private final Random random;
    private final List<Sent> messages = new ArrayList<>();
    private final Set<String> databases = new TreeSet<>();
    private final Map<String, List<String>> tables = new TreeMap<>();
    private long time = 1_000_000;
    private int statement;

    private Warehouse(Random random) {
        this.random = random;
    }

    public static Warehouse log(Random random, int statements, boolean renames) {
        Warehouse warehouse = new Warehouse(random);
        warehouse.send(TRINO, List.of(Trino.catalog()));
        while (warehouse.statement < statements) {
            warehouse.act(random.nextInt(renames ? 20 : 16));
        }
        return warehouse;
    }

    public List<Sent> messages() {
        return List.copyOf(messages);
    }

    /** The names of the databases, tables and columns that exist, without their namespace. */
    public Set<String> truth() {
        Set<String> names = new TreeSet<>(databases);
        tables.forEach((table, columns) -> {
            names.add(table);
            columns.forEach(column -> names.add(table + "." + column));
        });
        return names;
    }

    /** What Trino sends when it reads everything now. */
    public List<Sent> readAll() {
        int before = messages.size();
        databases.forEach(database -> send(TRINO, List.of(Trino.schema(database))));
        tables.forEach((table, columns) -> send(TRINO, List.of(Trino.table(table, columns))));
        return List.copyOf(messages.subList(before, messages.size()));
    }

    private void act(int choice) {
        String database = "d" + random.nextInt(2);
        String table = database + ".t" + random.nextInt(3);
        String other = "d" + random.nextInt(2) + ".t" + random.nextInt(3);
        List<String> columns = tables.get(table);
        if (databases.add(database)) {
            send(HIVE, List.of(Hive.database(database)));
        } else if (columns == null || choice < 3) {
            tables.put(
                    table,
                    Stream.of("a", "b", "c")
                            .filter(column -> column.equals("a") || random.nextBoolean())
                            .toList());
            send(HIVE, List.of(Hive.table(table, tables.get(table))));
        } else if (choice < 9) {
            send(TRINO, List.of(Trino.schema(database), Trino.table(table, columns)));
        } else if (choice < 12) {
            List<String> existing = Stream.of(table, other)
                    .distinct()
                    .filter(tables::containsKey)
                    .toList();
            send(
                    HIVE,
                    List.of(Hive.process(
                            "p" + statement,
                            existing.subList(existing.size() - 1, existing.size()),
                            random.nextBoolean() ? existing : List.of(table))));
        } else if (choice < 15) {
            tables.remove(table);
            send(HIVE, List.of(Hive.dropTable(table)));
        } else if (choice < 16) {
            dropDatabase(database);
        } else if (choice < 19 && !tables.containsKey(other) && databases.contains(other.substring(0, 2))) {
            tables.put(other, tables.remove(table));
            send(HIVE, Hive.renameTable(table, other, columns));
        } else if (choice == 19 && columns.contains("b") && !columns.contains("c")) {
            tables.put(table, List.of("a", "c"));
            send(HIVE, List.of(Hive.renameColumn(table, "b", "c"), Hive.table(table, "a", "c")));
        }
    }

    /** HiveServer2 names each table first, and the metastore names the database alone. */
    private void dropDatabase(String database) {
        List<String> dropped = tables.keySet().stream()
                .filter(table -> table.startsWith(database + "."))
                .toList();
        dropped.forEach(tables::remove);
        databases.remove(database);
        send(
                HIVE,
                Stream.concat(
                                random.nextBoolean() ? dropped.stream().map(Hive::dropTable) : Stream.empty(),
                                Stream.of(Hive.dropDatabase(database)))
                        .toList());
    }

    private void send(String topic, List<? extends HookMessage> sent) {
        statement++;
        for (HookMessage message : sent) {
            time += 10;
            messages.add(new Sent(time, topic, statement, message));
        }
    }
}
