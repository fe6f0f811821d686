package dev.topple.cli;

import dev.topple.api.ApiClient;
import dev.topple.backfill.hive.HiveMetastoreSource;
import dev.topple.backfill.hive.HiveSettings;
import java.io.IOException;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "hive", description = "Read a Hive metastore's PostgreSQL, MariaDB or MySQL database.")
final class HiveCommand extends JdbcCommand {
    @Option(
            names = "--namespace",
            paramLabel = "NS",
            required = true,
            order = 4,
            description = "The hook's atlas.metadata.namespace.")
    String namespace;

    @Option(
            names = "--database",
            paramLabel = "NAME",
            split = ",",
            order = 5,
            description = "Only these. By default, all.")
    Set<String> databases = new HashSet<>();

    @Option(
            names = "--paging",
            paramLabel = "range|offset",
            order = 6,
            description = "By ranges of ids, the default, or by row numbers.")
    HiveSettings.Paging paging = HiveSettings.Paging.RANGE;

    @Option(
            names = "--partition-size",
            paramLabel = "N",
            order = 7,
            description = "The ids in a range (${DEFAULT-VALUE}).")
    int partitionSize = HiveSettings.DEFAULT_PARTITION_SIZE;

    @Option(names = "--parallelism", paramLabel = "N", order = 8, description = "Connections (${DEFAULT-VALUE}).")
    int parallelism = HiveSettings.DEFAULT_PARALLELISM;

    @Option(names = "--plan", order = 9, description = "Print the ranges, and stop.")
    boolean plan;

    @Override
    int run(ApiClient api, Terminal terminal) throws IOException {
        expect(
                !prune || paging == HiveSettings.Paging.RANGE,
                "--paging offset can miss a table, so it cannot go with --prune");
        HiveMetastoreSource source = source(
                terminal,
                endpoint -> new HiveMetastoreSource(
                        endpoint, new HiveSettings(namespace, databases, paging, partitionSize, parallelism)));
        if (!plan) {
            return repeat(source, Map.of(), prune && databases.isEmpty() ? namespace : null, api, terminal);
        }
        source.plan().forEach(page -> terminal.print(page.toString()));
        return DONE;
    }
}
