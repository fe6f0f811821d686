package dev.topple.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import dev.topple.fixtures.Hive;
import dev.topple.fixtures.Messages;
import java.util.List;
import java.util.stream.IntStream;

/** Fills a deployment with large databases, quickly. */
final class Warehouse {
    /** A table, its storage and its 999 columns. With their database, 999 such tables are a million entities. */
    static final int TABLE_SIZE = 1001;

    private static final String TEMPLATE =
            new String(Messages.json(Hive.table("DB.TABLE", columns(TABLE_SIZE - 2)), 1), UTF_8);

    private Warehouse() {}

    static List<String> columns(int count) {
        return IntStream.range(0, count).mapToObj(i -> "c" + i).toList();
    }

    /** The number of entities in a database of this many tables. */
    static int size(int tables) {
        return 1 + tables * TABLE_SIZE;
    }

    static void fill(Deployment topple, String hookTopic, String database, int tables) {
        topple.send(hookTopic, 0, topple.encode(List.of(Hive.database(database))));
        for (List<Integer> batch :
                Lists.partition(IntStream.range(0, tables).boxed().toList(), 20)) {
            topple.send(
                    hookTopic,
                    0,
                    Lists.transform(
                            batch,
                            table -> TEMPLATE.replace("DB.TABLE", database + ".t" + table)
                                    .replace("DB@", database + "@")
                                    .replace("\"msgCreationTime\":1,", "\"msgCreationTime\":" + topple.tick() + ",")
                                    .getBytes(UTF_8)));
        }
    }
}
