package dev.topple.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.fixtures.Hive;
import dev.topple.fixtures.Messages;
import dev.topple.fixtures.Trino;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.atlas.AtlasClientV2;
import org.apache.atlas.AtlasServiceException;
import org.apache.atlas.model.SearchFilter;
import org.apache.atlas.model.instance.AtlasEntity;
import org.apache.atlas.model.instance.AtlasEntityHeader;
import org.apache.atlas.model.typedef.AtlasEntityDef;
import org.apache.commons.configuration.BaseConfiguration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One instance serves them all, and each test has databases of its own. Long work takes several steps here. */
class OperatorTest {
    private static final Deployment TOPPLE =
            Operator.withToken(new Deployment()).set("limits.cascade", 200).set("limits.step", 7);
    private static Operator ops;

    @BeforeAll
    static void start() {
        ops = new Operator(TOPPLE.run(), Operator.ADMIN);
    }

    @AfterAll
    static void stop() {
        TOPPLE.close();
    }

    @AfterEach
    void indexEqualsTheGraph() {
        live();
    }

    @Test
    void explainsDeletesAndRestoresADatabase() {
        Map<String, String> before = create("shop");
        assertThat(ops.runs("explain", "hive_db", "shop@primary"))
                .startsWith("hive_db shop@primary\n")
                .contains("hive_table shop.a@primary  (inverseComposite)", "(propagateDelete)", "2 hive_table");
        JsonNode plan = ops.json("explain", "hive_db", "shop@primary");
        assertThat(ops.answering("n\n", "delete", "hive_db", "shop@primary").status())
                .isEqualTo(1);
        assertThat(ops.tries("delete", "hive_db", "shop@primary").err()).contains("Nothing was changed. Give --yes");
        assertThat(live()).isEqualTo(before);

        Cli deleted = ops.answering("y\n", "delete", "hive_db", "shop@primary", "--format", "json");
        String cascade = Operator.parse(deleted.out()).get("cascade").asText();
        Map<String, String> after = live();
        assertThat(Sets.difference(before.keySet(), after.keySet()))
                .hasSizeGreaterThan(10)
                .containsExactlyInAnyOrderElementsOf(plan.at("/tree/entities").findValuesAsText("guid"));
        assertThat(ops.runs("explain", "--deleted", "hive_column", "shop.a.x@primary"))
                .containsSubsequence(
                        "by ops, from " + TOPPLE.topics().commands(),
                        cascade,
                        "hive_db shop@primary",
                        "→ hive_table shop.a@primary",
                        "→ hive_column shop.a.x@primary");
        assertThat(ops.runs("cascades")).contains(cascade);
        assertThat(ops.runs("cascades", cascade))
                .isEqualTo(deleted.err().substring(0, deleted.err().indexOf("Delete these?")));

        String restored = ": " + (before.size() - after.size()) + " restored.\n";
        assertThat(ops.runs("restore", cascade, "--dry-run")).isEqualTo("Dry run" + restored);
        assertThat(live()).isEqualTo(after);
        assertThat(ops.runs("restore", cascade)).isEqualTo("Done" + restored);
        assertThat(live()).isEqualTo(before);
        assertThat(ops.json("explain", "hive_db", "shop@primary").get("fingerprint"))
                .isEqualTo(plan.get("fingerprint"));
        assertThat(ops.tries("restore", cascade).err()).contains("is restored already");
    }

    @Test
    void refusesADeleteWhosePlanHasChanged() {
        create("moving");
        String plan = ops.json("explain", "hive_db", "moving@primary")
                .get("fingerprint")
                .asText();
        TOPPLE.send(Hive.table("moving.new", "x"));
        Map<String, String> before = live();

        HttpResponse<String> refused = ops.post(
                "/delete", "{\"type\": \"hive_db\", \"name\": \"moving@primary\", \"plan\": \"" + plan + "\"}");

        assertThat(refused.statusCode()).isEqualTo(409);
        assertThat(refused.body()).contains("the plan has changed");
        assertThat(live()).isEqualTo(before);
    }

    @Test
    void explainsEachIncarnationAndLeavesATakenNameAlone() {
        create("twice");
        String first = ops.json("delete", "hive_table", "twice.b@primary", "--yes")
                .get("cascade")
                .asText();
        TOPPLE.send(
                TOPPLE.hookTopic(),
                0,
                List.of(Messages.json(Hive.table("twice.b", "y"), System.currentTimeMillis() + 1)));
        live();
        assertThat(ops.runs("restore", first)).contains("hive_table twice.b@primary: the name is taken again.");
        String second = ops.json("delete", "hive_table", "twice.b@primary", "--yes", "--hard")
                .get("cascade")
                .asText();

        assertThat(ops.runs("explain", "--deleted", "hive_table", "twice.b@primary"))
                .containsSubsequence(second, "hard", first, "soft");
        assertThat(ops.tries("restore", second).err()).contains("was a hard delete");
    }

    @Test
    void purgesWhatADeleteWithoutCascadeTook() {
        create("old");
        JsonNode plan = ops.json("explain", "hive_table", "old.a@primary", "--no-cascade");
        String cascade = ops.json("delete", "hive_table", "old.a@primary", "--no-cascade", "--yes")
                .get("cascade")
                .asText();
        assertThat(live().values()).contains("trino_table " + Trino.name("old.a"));

        assertThat(ops.tries("purge", cascade).status()).isEqualTo(1);
        assertThat(ops.runs("purge", cascade, "--yes")).isEqualTo("Done: " + plan.at("/tree/size") + " purged.\n");
        assertThat(ops.tries("restore", cascade).err()).contains("is purged");
        assertThat(ops.runs("purge", "--before", "2020-01-01", "--yes")).isEqualTo("Done: 0 purged.\n");
    }

    @Test
    void restoresADatabaseThatWasDroppedTableByTable() {
        create("hive");
        TOPPLE.send(Hive.table("hive.earlier", "x"), Hive.dropTable("hive.earlier"));
        Map<String, String> before = live();
        long since = System.currentTimeMillis();
        TOPPLE.send(
                TOPPLE.hookTopic(),
                0,
                Stream.of(Hive.dropTable("hive.a"), Hive.dropTable("hive.b"), Hive.dropDatabase("hive"))
                        .map(drop -> Messages.json(drop, since))
                        .toList());

        restoresUnder("hive@primary", since, before, 3);
    }

    @ParameterizedTest
    @CsvSource({"drop-database-cascade, s02_doomed@primary", "both-hooks-drop-database-cascade, both02_doomed@primary"})
    void restoresARecordedDrop(String name, String database) throws IOException {
        Path file = Path.of(System.getProperty("topple.home"), "../shared/cases/hive", name, "hook.jsonl");
        assumeTrue(Files.exists(file));
        List<String> lines = Files.readAllLines(file);
        int drop = Iterables.indexOf(lines, line -> line.contains("ENTITY_DELETE_V2"));
        List<byte[]> records = Lists.transform(lines, line -> line.getBytes(UTF_8));
        TOPPLE.send(TOPPLE.hookTopic(), 0, records.subList(0, drop));
        Map<String, String> before = live();
        TOPPLE.send(TOPPLE.hookTopic(), 0, records.subList(drop, records.size()));

        restoresUnder(
                database, Operator.parse(lines.get(drop)).get("msgCreationTime").asLong(), before, 7);
    }

    private static void restoresUnder(String database, long since, Map<String, String> before, int cascades) {
        Map<String, String> dropped = live();
        assertThat(dropped).doesNotContainValue("hive_db " + database);
        String counts = ": " + cascades + " cascades, " + (before.size() - dropped.size()) + " restored.\n";
        String time = Instant.ofEpochMilli(since).toString();

        assertThat(ops.runs("restore", "--under", "hive_db", database, "--since", time, "--dry-run"))
                .isEqualTo("Dry run" + counts);
        assertThat(live()).isEqualTo(dropped);
        assertThat(ops.runs("restore", "--under", "hive_db", database, "--since", time))
                .isEqualTo("Done" + counts);
        assertThat(live()).isEqualTo(before);
    }

    @Test
    void pagesThroughAPlanAndReleasesOrDiscardsWhatIsHeld() {
        List<String> columns = IntStream.range(0, 120).mapToObj(i -> "c" + i).toList();
        TOPPLE.send(Hive.database("big"), Hive.table("big.t", columns), Hive.table("big.u", columns));
        Map<String, String> before = live();
        assertThat(ops.runs("explain", "hive_table", "big.t@primary")).contains("… 115 more hive_column");
        JsonNode plan = ops.get("/plan?type=hive_table&name=big.t@primary&depth=1");
        String root = plan.at("/root/guid").asText();
        assertThat(ops.get("/plan?guid=" + root + "&plan="
                                + plan.get("fingerprint").asText() + "&parent=" + root
                                + "&childType=hive_column&offset=100&limit=50")
                        .at("/tree/groups/0/branches"))
                .hasSize(20);
        assertThat(ops.tries("explain", "hive_db", "big@primary").err()).contains("would be held");

        String discarded = ops.json("delete", "hive_db", "big@primary", "--yes")
                .get("cascade")
                .asText();
        assertThat(ops.runs("held")).contains(discarded);
        assertThat(ops.get("/status").at("/estates/0/held").asInt()).isEqualTo(1);
        ops.runs("held", "discard", discarded);
        assertThat(live()).isEqualTo(before);

        ops.runs(
                "held",
                "release",
                ops.json("delete", "hive_db", "big@primary", "--yes")
                        .get("cascade")
                        .asText());
        assertThat(live().values()).noneMatch(entity -> entity.contains(" big"));
        assertThat(ops.runs("held", "list")).isEmpty();
        assertThat(ops.all("/cascades?limit=1")).hasSizeGreaterThan(1).isEqualTo(ops.all("/cascades?limit=1000"));
    }

    @Test
    void republishesAndGivesAUrlToACallerWhoWillNotWait() {
        create("again");
        String since = Instant.now().toString();
        JsonNode deleted = ops.json("delete", "hive_table", "again.a@primary", "--yes");
        assertThat(ops.json("republish", "--deleted-since", since)
                        .at("/counts/republished")
                        .asInt())
                .isGreaterThanOrEqualTo(deleted.at("/counts/deleted").asInt());

        HttpResponse<String> accepted = ops.post("/republish?wait=0", "{}");

        assertThat(accepted.statusCode()).isEqualTo(202);
        assertThat(ops.get(Operator.parse(accepted.body()).get("url").asText() + "&wait=60")
                        .at("/counts/republished")
                        .asInt())
                .isGreaterThanOrEqualTo(live().size());
    }

    @Test
    void showsThroughputAndAlerts() {
        create("busy");
        JsonNode status = ops.get("/status");

        assertThat(status.get("user").asText()).isEqualTo("ops");
        assertThat(status.at("/instances/0/events").asLong()).isGreaterThan(10);
        assertThat(ops.runs("alerts")).isEmpty();
        assertThat(ops.runs("alerts", "clear")).isEqualTo("Done: 0 cleared.\n");
    }

    @Test
    void namesWhatIsWrongWithARequestAndChangesNothing() {
        Map<String, String> before = create("safe");
        String target = "{\"type\": \"hive_db\", \"name\": \"safe@primary\"";

        assertThat(ops.post("/delete", target + ", \"casacde\": false}").body()).contains("no field 'casacde'");
        assertThat(ops.post("/delete?dryrun=true", target + "}").body()).contains("no parameter 'dryrun'");
        assertThat(ops.post("/delete", target + ", \"mode\": \"gentle\"}").body())
                .contains("'mode' has the wrong kind");
        assertThat(ops.post("/delete", target).statusCode()).isEqualTo(400);
        assertThat(ops.post("/delete", target + "}" + " ".repeat(1 << 20)).statusCode())
                .isEqualTo(413);
        assertThat(ops.post("/purge", "{\"before\": -1}").statusCode()).isEqualTo(400);
        assertThat(ops.tries("explain", "hive_bd", "safe@primary").err()).contains("Did you mean 'hive_db'?");
        assertThat(ops.tries("explain", "hive_db", "no\u001b[2Jne").err()).contains("Cannot find", "no\\u001b[2Jne");
        assertThat(ops.tries("restore", "--under", "hive_db", "safe@primary", "--since", "lately")
                        .status())
                .isEqualTo(2);
        assertThat(new Operator(ops.url(), "").tries("cascades").err()).contains("its token is missing");
        assertThat(live()).isEqualTo(before);
    }

    @Test
    void readsTheTokenFromAFileAsEditorsSaveIt(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("token"), "\uFEFF" + Operator.ADMIN + "\r\n");

        assertThat(new Operator(ops.url(), "")
                        .tries("held", "--token-file", file.toString())
                        .status())
                .isZero();
    }

    @Test
    void servesAtlasOwnClient() throws AtlasServiceException {
        create("atlas");
        AtlasClientV2 atlas = new AtlasClientV2(
                new BaseConfiguration(), new String[] {ops.url()}, new String[] {"indexer", Operator.ADMIN});
        Map<String, String> name = Map.of("qualifiedName", "atlas.a@primary");

        AtlasEntity.AtlasEntityWithExtInfo table = atlas.getEntityByAttribute("hive_table", name);
        String guid = table.getEntity().getGuid();
        assertThat(table.getEntity().getAttribute("name")).isEqualTo("a");
        assertThat(table.getEntity().getRelationshipAttribute("db").toString()).contains("atlas@primary");
        assertThat((List<?>) table.getEntity().getRelationshipAttribute("columns"))
                .hasSize(2);
        assertThat(table.getReferredEntities().values())
                .extracting(AtlasEntity::getTypeName)
                .containsExactlyInAnyOrder("hive_column", "hive_column", "hive_storagedesc");
        assertThat(atlas.getEntityByGuid(guid).getEntity()).isEqualTo(table.getEntity());
        assertThat(atlas.getEntityByGuid(guid, true, true).getEntity().getRelationshipAttributes())
                .isNullOrEmpty();
        assertThat(atlas.getEntityHeaderByGuid(guid).getDisplayText()).isEqualTo("a");
        assertThat(atlas.getEntityHeaderByAttribute("hive_table", name).getGuid())
                .isEqualTo(guid);
        assertThat(atlas.getEntitiesByGuids(
                                List.copyOf(table.getReferredEntities().keySet()))
                        .getEntities())
                .hasSize(3);
        assertThat(atlas.getEntitiesByAttribute("hive_table", List.of(name, Map.of("qualifiedName", "none")))
                        .getEntities())
                .containsExactly(table.getEntity());

        SearchFilter filter = new SearchFilter();
        filter.setParam("supertype", "DataSet");
        assertThat(atlas.getAllTypeDefs(filter).getEntityDefs())
                .extracting(AtlasEntityDef::getName)
                .contains("hive_table")
                .doesNotContain("hive_process");
        assertThat(atlas.getAllTypeDefs(new SearchFilter()).getRelationshipDefs())
                .isNotEmpty();
        assertThat(atlas.getEntityDefByGuid(atlas.getEntityDefByName("hive_db").getGuid())
                        .getName())
                .isEqualTo("hive_db");

        assertThat(atlas.deleteEntityByGuid(guid).getDeletedEntities())
                .extracting(AtlasEntityHeader::getTypeName)
                .contains("hive_table", "trino_table");
        assertThat(atlas.getEntityByGuid(guid).getEntity().getStatus()).isEqualTo(AtlasEntity.Status.DELETED);
        assertThatThrownBy(() -> atlas.getEntityByAttribute("hive_table", name))
                .hasMessageContaining("ATLAS-404-00-009");
        assertThatThrownBy(() -> atlas.getEntityByGuid("nothing")).hasMessageContaining("ATLAS-404-00-005");
        assertThat(atlas.deleteEntityByAttribute("hive_table", name).getDeletedEntities())
                .isNullOrEmpty();
        assertThat(Http.send(ops.request(
                                        "/api/atlas/v2/entity/uniqueAttribute/type/hive_db?attr:qualifiedName=atlas@primary&cascade=false")
                                .DELETE())
                        .body())
                .contains("atlas@primary")
                .doesNotContain("trino_schema");
    }

    @CanIgnoreReturnValue
    private static Map<String, String> create(String database) {
        TOPPLE.send(
                Hive.database(database),
                Hive.table(database + ".a", "x", "y"),
                Hive.table(database + ".b", "x"),
                Trino.catalog(),
                Trino.schema(database),
                Trino.table(database + ".a", "x", "y"),
                Hive.process(database + "_load", List.of(database + ".b"), List.of(database + ".a")));
        return live();
    }

    /** The live entities by guid, once it has checked that an index of the events holds just those. */
    @CanIgnoreReturnValue
    private static Map<String, String> live() {
        Map<String, String> index = new TreeMap<>();
        TOPPLE.settle()
                .forEach(event -> index.compute(event.guid(), (guid, old) -> event.isDelete() ? null : event.entity()));
        Map<String, String> graph = ops.all("/entities?limit=97").stream()
                .filter(entity -> !entity.get("incomplete").asBoolean()
                        && !entity.get("name").asText().startsWith("marker"))
                .collect(toMap(
                        entity -> entity.get("guid").asText(),
                        entity -> entity.get("typeName").asText() + " "
                                + entity.get("name").asText()));
        assertThat(graph).isEqualTo(index);
        return graph;
    }
}
