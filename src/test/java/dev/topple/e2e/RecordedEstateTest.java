package dev.topple.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.topple.fixtures.Messages;
import dev.topple.model.command.Action;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A real metastore, and what the real hook sent while it was filled. */
@Tag("sources")
class RecordedEstateTest {
    private static final Path ESTATE = Path.of(System.getProperty("topple.home"), "../shared/cases/hive/estate-a");

    private Deployment topple;
    private Metastore metastore;
    private Operator ops;
    private List<String> log;
    private List<String> inHive;

    @BeforeAll
    static void needsTheRecording() {
        assumeTrue(Files.isDirectory(ESTATE), "The recording is not beside the project.");
    }

    @BeforeEach
    void start() throws Exception {
        topple = Operator.withToken(new Deployment()).set("topics.documents", "on");
        metastore = new Metastore(ESTATE.resolve("metastore.sql"));
        log = Files.readAllLines(ESTATE.resolve("hook.jsonl"));
        inHive = Operator.parse(Files.readString(ESTATE.resolve("expect.json")))
                .at("/0/live")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
        ops = new Operator(topple.run(), Operator.ADMIN);
    }

    @AfterEach
    void stop() throws Exception {
        topple.close();
        metastore.close();
    }

    @Test
    void backfillGivesWhatTheHookGivesAndASecondRunAddsNothing() {
        assertThat(ops.runs(metastore.backfill("--partition-size", "7"))).contains("36 read, 36 sent");
        assertThat(liveInHive()).containsExactlyInAnyOrderElementsOf(inHive);

        int journal = topple.records(topple.topics().journal()).size();
        assertThat(ops.runs(metastore.backfill("--prune"))).contains("36 read, 0 sent, 0 pruned");
        assertThat(topple.records(topple.topics().journal())).hasSize(journal);

        String stale = "{\"id\": 1, \"typeName\": \"hive_table\", \"qualifiedName\": \"default.gone@primary\"}";
        topple.command(new Action.CheckLogStart("expired", 0, 10, -1));
        await().atMost(ToppleProcess.PATIENCE).until(() -> ops.tries("alerts").status() == 1);
        assertThat(ops.answering(stale, "reconcile", "-").err()).contains("0 stale");
        topple.send(Messages.upsert(
                Messages.entity("hive_db", "default@second", "name", "default", "clusterName", "second")));
        assertThat(ops.runs(metastore.backfill("--prune"))).contains("pruned too: [second]");
        assertThat(ops.tries("alerts").status()).isEqualTo(1);
        assertThat(ops.runs(metastore.backfillOf("second", "--prune"))).contains("Cleared");
        assertThat(ops.answering(stale, "reconcile", "-").err()).contains("1 stale");
    }

    @Test
    void pruneMendsALogWithoutItsDrops() {
        send(log.stream().filter(line -> !line.contains("ENTITY_DELETE_V2")).toList());

        Cli refused = ops.tries(metastore.backfill("--prune"));
        assertThat(refused.status()).isEqualTo(1);
        assertThat(refused.err()).contains("more than 20%");
        ops.runs(metastore.backfill("--prune", "--force"));

        assertThat(liveInHive()).containsExactlyInAnyOrderElementsOf(inHive);
        assertThat(ops.runs(metastore.backfill("--prune"))).contains("0 sent, 0 pruned");
        assertThat(topple.records(topple.topics().deadLetters())).isEmpty();
    }

    @Test
    void anIndexerThatIsKilledAndAReplayBothEndAtTheLiveGraph() throws IOException {
        assumeTrue(IndexerProcess.OPENSEARCH != null, "TOPPLE_OPENSEARCH_URL is not set.");
        String index = "topple-" + UUID.randomUUID();
        try (IndexerProcess killed = new IndexerProcess(topple.topics().documents(), index)) {
            send(log.subList(0, log.size() / 2));
            await().atMost(ToppleProcess.PATIENCE)
                    .until(() -> !killed.documents().isEmpty());
            send(log.subList(log.size() / 2, log.size()));
        }
        topple.settle();
        Cli replay = topple.cli("replay", "--output-prefix", topple.name + "-again.");
        assertThat(replay.status()).as(replay.err()).isZero();
        assertThat(liveInHive()).containsExactlyInAnyOrderElementsOf(inHive);
        Set<String> graph = live().map(entity -> entity.get("guid").asText() + " " + describe(entity))
                .collect(toSet());

        try (IndexerProcess first = new IndexerProcess(topple.topics().documents(), index);
                IndexerProcess second = new IndexerProcess(topple.name + "-again.documents", index + "-again")) {
            await().atMost(ToppleProcess.PATIENCE).untilAsserted(() -> {
                assertThat(first.documents()).isEqualTo(graph);
                assertThat(second.documents()).isEqualTo(graph);
            });
        }
    }

    private void send(List<String> lines) {
        topple.send(topple.hookTopic(), 0, Lists.transform(lines, line -> line.getBytes(UTF_8)));
    }

    private Stream<JsonNode> live() {
        return ops.all("/entities?limit=1000").stream()
                .filter(entity -> !entity.get("incomplete").asBoolean());
    }

    private List<String> liveInHive() {
        return live().map(RecordedEstateTest::describe)
                .filter(entity -> entity.matches("hive_(db|table|column) .*"))
                .toList();
    }

    private static String describe(JsonNode entity) {
        return entity.get("typeName").asText() + " " + entity.get("name").asText();
    }
}
