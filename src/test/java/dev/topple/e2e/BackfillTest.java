package dev.topple.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.collect.Lists;
import dev.topple.fixtures.Hive;
import dev.topple.fixtures.Messages;
import dev.topple.model.command.Action;
import dev.topple.model.command.Scope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BackfillTest {
    private static final Path SCHEMA = Path.of(
            System.getProperty("topple.home"), "backfill/src/test/resources/dev/topple/backfill/hive/schema.sql");
    private static Deployment topple;
    private static Operator ops;

    @TempDir
    Path folder;

    @BeforeAll
    static void start(@TempDir Path models) throws IOException {
        Files.writeString(
                models.resolve("own.json"),
                "{\"entityDefs\": [{\"name\": \"report\", \"superTypes\": [\"DataSet\"]}]}");
        topple = Operator.withToken(new Deployment()).set("models", models);
        ops = new Operator(topple.run(), Operator.ADMIN);
    }

    @AfterAll
    static void stop() {
        topple.close();
    }

    @Test
    void importKeepsAtlasGuidsAndReportsNamesThatAreKnown() throws IOException {
        topple.send(
                Messages.upsert(Messages.entity("hive_db", "known@atlas", "name", "known", "clusterName", "atlas")));
        Map<String, UUID> guids = Map.of("known", new UUID(1, 1), "fresh", new UUID(2, 2));
        Map<UUID, String> entities = new HashMap<>();
        guids.forEach((name, guid) -> entities.put(
                guid,
                "'typeName': 'hive_db', 'attributes': {'qualifiedName': '%s@atlas', 'name': 'n', 'clusterName': 'atlas'}"
                        .formatted(name)));
        Path export = export(entities);

        assertThat(ops.runs("backfill", "atlas", export.toString()))
                .contains("2 read, 1 sent", "known@atlas is known already");
        assertThat(ops.get("/entities?prefix=fresh@atlas").at("/items/0/guid").asText())
                .isEqualTo(guids.get("fresh").toString());
        int journal = journalSize();
        assertThat(ops.runs("backfill", "atlas", export.toString())).contains("0 sent");
        assertThat(journalSize()).isEqualTo(journal);
    }

    @Test
    void importGoesByTheServicesModelAndTakesANullMandatoryAttribute() throws IOException {
        Path export = export(
                Map.of(
                        new UUID(3, 1),
                        "'typeName': 'report', 'attributes': {'qualifiedName': 'monthly@own', 'name': 'monthly'}",
                        new UUID(3, 2),
                        "'typeName': 'hive_db', 'attributes': {'qualifiedName': 'bare@atlas', 'name': 'bare', 'clusterName': null}"));

        assertThat(ops.runs("backfill", "atlas", export.toString())).contains("2 read, 2 sent");
        assertThat(names("report", "")).containsExactly("monthly@own");
        assertThat(names("hive_db", "bare")).containsExactly("bare@atlas");
    }

    /** An export from two hours ago, which is before every hook message of these tests. */
    private Path export(Map<UUID, String> entities) throws IOException {
        Map<String, String> entries = new HashMap<>(Map.of(
                "atlas-export-info",
                "{'timeStamp': "
                        + (System.currentTimeMillis() - Duration.ofHours(2).toMillis()) + "}",
                "atlas-export-order",
                entities.keySet().stream()
                        .map(guid -> "'" + guid + "'")
                        .toList()
                        .toString()));
        entities.forEach(
                (guid, fields) -> entries.put(guid.toString(), "{'entity': {'guid': '" + guid + "', " + fields + "}}"));
        Path export = folder.resolve("export.zip");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(export))) {
            for (Map.Entry<String, String> entry : entries.entrySet()) {
                zip.putNextEntry(new ZipEntry(entry.getKey() + ".json"));
                zip.write(entry.getValue().replace('\'', '"').getBytes(UTF_8));
            }
        }
        return export;
    }

    @Test
    void reconcileEmitsDeletesUnderTheIndexsOwnIds() throws IOException {
        topple.send(Messages.upsert(Messages.entity("hive_db", "kept@old", "name", "kept", "clusterName", "old")));
        topple.command(new Action.Cover(List.of(new Scope("hive_db", "", "@old")), List.of(), Map.of()));
        String csv = Files.writeString(
                        folder.resolve("index.csv"),
                        "\uFEFFID,Type Name,qualified_name\r\n1,hive_db,kept@old\r\n\r\n2,hive_db,gone@old\r\n3,hive_db,far@away\r\n,,\r\n")
                .toString();

        Cli listed = ops.tries("reconcile", csv);
        assertThat(listed.out()).as(listed.err()).isEqualTo("2  hive_db  gone@old\n");
        assertThat(listed.err()).contains("1 stale, 1 live, 1 outside");
        assertThat(ops.answering(ops.runs("reconcile", csv, "--format", "json"), "reconcile", "-", "--emit")
                        .err())
                .contains("Emitted 1");
        assertThat(ops.post(
                                "/reconcile/emit",
                                "{\"documents\": [{\"id\": \"1\", \"typeName\": \"hive_db\", \"qualifiedName\": \"kept@old\"}]}")
                        .body())
                .contains("\"skipped\":1");
        assertThat(topple.events(topple.topics().deletes()))
                .filteredOn(event -> event.entity().endsWith("@old"))
                .extracting(Event::guid, Event::entity)
                .containsExactly(tuple("2", "hive_db gone@old"));
    }

    @ParameterizedTest
    @CsvSource({
        "--prune --force --every 1m, cannot go with --every",
        "--skew 0s --force, needs --prune",
        "--every 0s, expected a time",
        "--prune --paging offset, can miss a table",
        "--prune --output x, need the service"
    })
    void refusesOptionsThatDoNotGoTogether(String options, String reason) {
        Cli cli =
                ops.tries(("backfill hive --namespace n --jdbc-url jdbc:postgresql:unused " + options).split(" ", -1));
        assertThat(cli.status()).isEqualTo(2);
        assertThat(cli.err()).contains(reason);
    }

    @Test
    @Tag("sources")
    void undoesNothingNewerThanTheReadAndNeverTakesAnOutageForEmpty() throws Exception {
        try (Metastore metastore = new Metastore(SCHEMA)) {
            metastore.execute("""
                    INSERT INTO "DBS" ("DB_ID", "NAME") VALUES (1, 'sales');
                    INSERT INTO "TBLS" ("TBL_ID", "DB_ID", "TBL_NAME", "CREATE_TIME") VALUES (1, 1, 'kept', 1), (50, 1, 'dropped', 1)
                    """);
            topple.send(Hive.database("sales"), Hive.table("sales.stale", "id"), Hive.table("sales.dropped", "id"));
            long now = System.currentTimeMillis();
            topple.send(
                    topple.hookTopic(),
                    0,
                    List.of(
                            Messages.json(Hive.table("sales.created", "id"), now),
                            Messages.json(Hive.dropTable("sales.dropped"), now)));
            assertThat(ops.runs(metastore.backfill("--plan", "--partition-size", "5"))
                            .lines())
                    .hasSize(2);
            assertThat(ops.runs(metastore.backfill("--output", "-")).lines()).hasSize(3);

            topple.settle();
            int journal = journalSize();
            assertThat(ops.runs(metastore.backfill("--database=sales", "--prune", "--dry-run")))
                    .contains("1 to prune", "hive_table sales.stale@primary", "Spared 1");
            assertThat(ops.tries(metastore.backfill("--database=sales", "--prune"))
                            .err())
                    .contains("1 of 2 tables");
            assertThat(journalSize()).isEqualTo(journal);

            ops.runs(metastore.backfill("--database=sales", "--prune", "--force"));
            assertThat(names("hive_table", "sales."))
                    .containsExactlyInAnyOrder("sales.kept@primary", "sales.created@primary");

            metastore.execute("DROP TABLE \"TBLS\"");
            assertThat(ops.tries(metastore.backfill("--prune", "--force")).status())
                    .isEqualTo(1);
            assertThat(names("hive_table", "sales.")).hasSize(2);
        }
    }

    @Test
    @Tag("sources")
    void guardsEachDatabaseByItself() throws Exception {
        try (Metastore metastore = new Metastore(SCHEMA)) {
            metastore.execute("""
                    INSERT INTO "DBS" ("DB_ID", "NAME") VALUES (1, 'big'), (2, 'emptied'), (3, 'pair'), (4, 'single');
                    INSERT INTO "TBLS" ("TBL_ID", "DB_ID", "TBL_NAME", "CREATE_TIME")
                        SELECT t, CASE WHEN t > 6 THEN 1 WHEN t > 3 THEN 2 WHEN t > 1 THEN 3 ELSE 4 END, 't' || t, 1
                        FROM generate_series(1, 40) t
                    """);
            ops.runs(metastore.backfillOf("guarded"));
            metastore.execute("DELETE FROM \"TBLS\" WHERE \"TBL_ID\" IN (1, 2, 4, 5, 6)");

            Cli cli = ops.tries(metastore.backfillOf("guarded", "--prune"));
            assertThat(cli.status()).isEqualTo(1);
            assertThat(cli.err()).contains("the database emptied@guarded: 3 of 3 tables");
            assertThat(cli.out()).contains("2 pruned", "single.t1@guarded", "pair.t2@guarded");
            assertThat(names("hive_table", "emptied.")).hasSize(3);

            ops.runs(metastore.backfillOf("guarded", "--prune", "--force"));
            assertThat(names("hive_table", "emptied.")).isEmpty();
        }
    }

    @Test
    @Tag("sources")
    void worksUnderSteadyTrafficInTheSameDatabase() throws Exception {
        AtomicBoolean busy = new AtomicBoolean(true);
        CompletableFuture<Void> traffic = CompletableFuture.runAsync(() -> {
            for (int i = 0; busy.get(); i++) {
                topple.send(
                        topple.hookTopic(),
                        0,
                        List.of(Messages.json(
                                Hive.table("busy.live" + i % 50, "id", "c" + i), System.currentTimeMillis())));
                // This sets the rate of the traffic. Nothing waits on it.
                LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
            }
        });
        try (Metastore metastore = new Metastore(SCHEMA)) {
            metastore.execute("""
                    INSERT INTO "DBS" ("DB_ID", "NAME") VALUES (1, 'busy');
                    INSERT INTO "TBLS" ("TBL_ID", "DB_ID", "TBL_NAME", "CREATE_TIME")
                        SELECT t, 1, 't' || t, 1 FROM generate_series(1, 2000) t
                    """);
            ops.runs(metastore.backfill("--database=busy"));
            metastore.execute("DELETE FROM \"TBLS\" WHERE \"TBL_ID\" <= 100");

            assertThat(ops.runs(metastore.backfill("--database=busy", "--prune")))
                    .contains("100 pruned");
            assertThat(names("hive_table", "busy.t")).hasSize(1900);
        } finally {
            busy.set(false);
            traffic.join();
            topple.settle();
        }
    }

    @Test
    @Tag("trino")
    void linksTrinoTablesToHiveAndSparesThoseThatMayBeHidden() {
        topple.send(
                Hive.database("shop"), Hive.table("shop.orders", "id", "note", "day"), Hive.table("shop.hidden", "id"));
        topple.send(Messages.upsert(Messages.entity("trino_table", "lake.shop.hidden@dev", "name", "hidden")));
        String[] backfill = {
            "backfill",
            "trino",
            "--jdbc-url",
            System.getenv("TOPPLE_TRINO_URL"),
            "--instance",
            "dev",
            "--link",
            "lake=primary",
            "--prune",
            "--force"
        };

        Cli first = ops.tries(backfill);
        assertThat(first.out()).as(first.err()).contains("0 pruned", "Spared 1");
        assertThat(first.err()).contains("Cannot read schema 'lake.broken'");
        assertThat(ops.runs("explain", "hive_table", "shop.orders@primary")).contains("lake.shop.orders@dev");
        assertThat(names("trino_table", "lake.shop.")).contains("lake.shop.hidden@dev");
        int journal = journalSize();
        assertThat(ops.tries(backfill).out()).contains(" 0 sent");
        assertThat(journalSize()).isEqualTo(journal);
    }

    @Test
    @Tag("sources")
    void sendsATableThatIsTooWideForOneRecord() throws Exception {
        try (Metastore metastore = new Metastore(SCHEMA)) {
            metastore.execute("""
        INSERT INTO "DBS" ("DB_ID", "NAME") VALUES (1, 'wide');
        INSERT INTO "TBLS" ("TBL_ID", "DB_ID", "SD_ID", "TBL_NAME", "CREATE_TIME") VALUES (1, 1, 1, 't', 1);
        INSERT INTO "SDS" ("SD_ID", "CD_ID", "SERDE_ID") VALUES (1, 1, 1);
        INSERT INTO "SERDES" VALUES (1, NULL, 'org.apache.hadoop.hive.ql.io.orc.OrcSerde');
        INSERT INTO "COLUMNS_V2" SELECT 1, 'c' || c, 'int', NULL, c FROM generate_series(1, 4000) c
        """);
            assertThat(ops.runs(metastore.backfill("--output", "-")).length()).isGreaterThan(1 << 20);
            ops.runs(metastore.backfill("--database=wide"));
            assertThat(names("hive_column", "wide.t.")).hasSize(4000);
        }
    }

    private static int journalSize() {
        return topple.records(topple.topics().journal()).size();
    }

    private static List<String> names(String type, String prefix) {
        return Lists.transform(
                ops.all("/entities?limit=1000&type=" + type + "&prefix=" + prefix),
                entity -> entity.get("name").asText());
    }
}
