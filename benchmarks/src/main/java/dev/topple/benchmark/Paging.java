package dev.topple.benchmark;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Ascii;
import dev.topple.backfill.JdbcEndpoint;
import dev.topple.backfill.hive.HiveMetastoreSource;
import dev.topple.backfill.hive.HiveSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Times the two ways to page through a metastore, on tables that it makes in a schema of its own and drops again. */
@Command(
        name = "benchmarks/paging",
        mixinStandardHelpOptions = true,
        description = "Range paging beside offset paging.")
public final class Paging implements Callable<Integer> {
    private static final String SCHEMA = "backfill/src/test/resources/dev/topple/backfill/hive/schema.sql";
    /** Hive indexes these too. Ids have gaps, as after drops. */
    private static final String FILL = """
            CREATE INDEX ON "TABLE_PARAMS" ("TBL_ID");
            INSERT INTO "DBS" ("DB_ID", "NAME") SELECT d, 'db' || d FROM generate_series(0, 99) d;
            INSERT INTO "TBLS" ("TBL_ID", "DB_ID", "SD_ID", "TBL_NAME", "CREATE_TIME")
              SELECT t + t / 3, mod(t, 100), t, 't' || t, 1700000000 FROM generate_series(1, %d) t;
            INSERT INTO "SDS" ("SD_ID", "CD_ID", "SERDE_ID") SELECT "SD_ID", "SD_ID", "SD_ID" FROM "TBLS";
            INSERT INTO "SERDES" SELECT "SD_ID", NULL, 'org.apache.hadoop.hive.ql.io.orc.OrcSerde' FROM "TBLS";
            INSERT INTO "TABLE_PARAMS" SELECT "TBL_ID", 'numFiles', '1' FROM "TBLS";
            INSERT INTO "COLUMNS_V2" SELECT "SD_ID", 'c' || c, 'int', NULL, c FROM "TBLS", generate_series(0, 4) c ORDER BY 1;
            ANALYZE "DBS", "TBLS", "SDS", "SERDES", "TABLE_PARAMS", "COLUMNS_V2", "PARTITION_KEYS", "SD_PARAMS",
              "SERDE_PARAMS", "BUCKETING_COLS", "SORT_COLS"
            """;

    @Parameters(
            paramLabel = "JDBC_URL",
            description = "A PostgreSQL database, with the user and password as parameters.")
    String url;

    @Option(names = "--tables", split = ",", description = "The sizes to try (10000,200000).")
    List<Integer> sizes = List.of(10_000, 200_000);

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Paging()).execute(arguments));
    }

    @Override
    public Integer call() throws SQLException, IOException {
        System.out.println("| Tables | Paging | Pages | Seconds |\n|---|---|---|---|");
        for (int tables : sizes) {
            String schema = "topple_paging_" + UUID.randomUUID().toString().replace("-", "");
            String inSchema = url + (url.contains("?") ? "&" : "?") + "currentSchema=" + schema;
            try (Connection connection = DriverManager.getConnection(inSchema);
                    Statement statement = connection.createStatement()) {
                statement.execute("CREATE SCHEMA " + schema);
                try {
                    statement.execute(Files.readString(Path.of(System.getProperty("topple.home"), SCHEMA)));
                    statement.execute(FILL.replace("%d", String.valueOf(tables)));
                    compare(new JdbcEndpoint(inSchema, null, null), tables);
                } finally {
                    statement.execute("DROP SCHEMA " + schema + " CASCADE");
                }
            }
        }
        return 0;
    }

    private static void compare(JdbcEndpoint endpoint, int tables) {
        // One read that is not timed, so that neither pays for the compiler or a cold cache.
        new HiveMetastoreSource(endpoint, HiveSettings.of("bench")).read(message -> {});
        for (HiveSettings.Paging paging : HiveSettings.Paging.values()) {
            HiveMetastoreSource source = new HiveMetastoreSource(
                    endpoint,
                    new HiveSettings(
                            "bench",
                            Set.of(),
                            paging,
                            HiveSettings.DEFAULT_PARTITION_SIZE,
                            HiveSettings.DEFAULT_PARALLELISM));
            long start = System.nanoTime();
            int seen = source.read(message -> {}).seen().get("hive_table").size();
            double seconds = (System.nanoTime() - start) / 1e9;
            checkState(seen == tables, "Read %s of %s tables", seen, tables);
            System.out.printf(
                    Locale.ROOT,
                    "| %,d | %s | %d | %.2f |%n",
                    tables,
                    Ascii.toLowerCase(paging.name()),
                    source.plan().size(),
                    seconds);
        }
    }
}
