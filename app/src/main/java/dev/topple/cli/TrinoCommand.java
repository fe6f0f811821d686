package dev.topple.cli;

import dev.topple.api.ApiClient;
import dev.topple.backfill.trino.TrinoSettings;
import dev.topple.backfill.trino.TrinoSource;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "trino", description = "Read Trino's catalogs, schemas, tables and columns.")
final class TrinoCommand extends JdbcCommand {
    @Option(
            names = "--instance",
            paramLabel = "NAME",
            required = true,
            order = 4,
            description = "Ends every qualified name.")
    String instance;

    @Option(
            names = "--catalog",
            paramLabel = "NAME",
            split = ",",
            order = 5,
            description = "Only these. By default, all but 'system'.")
    Set<String> catalogs = new HashSet<>();

    @Option(
            names = "--link",
            paramLabel = "CATALOG=NS",
            order = 6,
            description = "The Hive namespace behind a catalog.")
    Map<String, String> links = new LinkedHashMap<>();

    @Override
    int run(ApiClient api, Terminal terminal) throws IOException {
        TrinoSource source =
                source(terminal, endpoint -> new TrinoSource(endpoint, new TrinoSettings(instance, catalogs, links)));
        return repeat(source, links, null, api, terminal);
    }
}
