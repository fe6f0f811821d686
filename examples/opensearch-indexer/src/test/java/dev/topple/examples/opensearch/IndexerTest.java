package dev.topple.examples.opensearch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;

/** Runs on real OpenSearch, behind a relay that can fail bulk requests. */
@Tag("sources")
@Timeout(120)
class IndexerTest {
    private static final TopicPartition DOCUMENTS = new TopicPartition("topple.documents", 0);
    private static final int HANG_UP = -1;
    private static OpenSearchClient opensearch;

    private final String name = "topple-test-" + UUID.randomUUID();
    private final Queue<Integer> faults = new ConcurrentLinkedQueue<>();
    private HttpServer relay;
    private SearchIndex index;

    @BeforeAll
    static void connect() {
        String given = System.getenv("TOPPLE_OPENSEARCH_URL");
        opensearch = new OpenSearchClient(URI.create(given != null ? given : startContainer()), null, null);
    }

    private static String startContainer() {
        GenericContainer<?> container = new GenericContainer<>("opensearchproject/opensearch:3.5.0");
        container
                .withEnv(Map.of(
                        "discovery.type",
                        "single-node",
                        "DISABLE_SECURITY_PLUGIN",
                        "true",
                        "DISABLE_INSTALL_DEMO_CONFIG",
                        "true"))
                .withExposedPorts(9200)
                .waitingFor(Wait.forHttp("/_cluster/health").withStartupTimeout(Duration.ofMinutes(3)))
                .start();
        return "http://" + container.getHost() + ":" + container.getMappedPort(9200);
    }

    @BeforeEach
    void openIndex() throws Exception {
        relay = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        relay.createContext("/", this::forward);
        relay.start();
        URI url = URI.create("http://localhost:" + relay.getAddress().getPort());
        index = SearchIndex.open(new OpenSearchClient(url, null, null), name, "log");
    }

    @AfterEach
    void deleteIndex() throws InterruptedException {
        relay.stop(0);
        opensearch.send("DELETE", name, "");
    }

    /** A fault of 200 is an answer whose one item was turned away. A hang-up comes after the write. */
    private void forward(HttpExchange exchange) throws IOException {
        try (exchange) {
            String path = exchange.getRequestURI().getPath().substring(1);
            String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            int fault = path.endsWith("_bulk") ? requireNonNullElse(faults.poll(), 0) : 0;
            OpenSearchClient.Answer answer = fault > 0
                    ? new OpenSearchClient.Answer(fault, "{\"items\": [{\"index\": {\"status\": 429, \"error\": {}}}]}")
                    : opensearch.send(exchange.getRequestMethod(), path, body);
            if (fault != HANG_UP) {
                exchange.sendResponseHeaders(answer.status(), 0);
                exchange.getResponseBody().write(answer.text().getBytes(UTF_8));
            }
        } catch (InterruptedException e) {
            throw new IOException(e);
        }
    }

    private static ConsumerRecord<String, byte[]> put(
            long offset, String guid, String qualifiedName, String attributes) {
        String json = "{'guid': '%s', 'qualifiedName': '%s', 'labels': ['gold'], 'attributes': {%s}}"
                .formatted(guid, qualifiedName, attributes);
        return new ConsumerRecord<>(
                DOCUMENTS.topic(), 0, offset, guid, json.replace('\'', '"').getBytes(UTF_8));
    }

    private static ConsumerRecord<String, byte[]> delete(long offset, String guid) {
        return new ConsumerRecord<>(DOCUMENTS.topic(), 0, offset, guid, null);
    }

    private List<String> search(String query) throws InterruptedException {
        opensearch.send("POST", name + "/_refresh", "").requireSuccess();
        return opensearch
                .send("GET", name + "/_search?q=" + query, "")
                .requireSuccess()
                .findValuesAsText("qualifiedName");
    }

    @Test
    void theMappingFileCreatesAnIndexAsItStands() throws Exception {
        opensearch.send("DELETE", name, "").requireSuccess();
        String file =
                new String(SearchIndex.class.getResourceAsStream("mapping.json").readAllBytes(), UTF_8);

        opensearch.send("PUT", name, file).requireSuccess();

        assertThat(opensearch
                        .send("GET", name, "")
                        .requireSuccess()
                        .at("/" + name + "/mappings/properties/qualifiedName/type")
                        .asText())
                .isEqualTo("keyword");
    }

    @Test
    void followsWritesAndTombstones() throws Exception {
        index.write(List.of(
                put(0, "a", "shop.orders@cm", ""),
                put(1, "b", "shop.carts@cm", ""),
                put(2, "a", "shop.sales@cm", "'comment': 'Größe'"),
                delete(3, "b"),
                delete(4, "never-seen")));

        assertThat(search("*")).containsExactly("shop.sales@cm");
        assertThat(search("text:sales")).containsExactly("shop.sales@cm");
        assertThat(search("text:gr%C3%B6%C3%9Fe")).containsExactly("shop.sales@cm");
    }

    @Test
    void letsNoRepeatedRecordUndoANewerOne() throws Exception {
        var first = List.of(put(0, "a", "old", ""), put(1, "b", "dropped", ""));
        index.write(first);
        index.write(List.of(put(2, "a", "new", ""), delete(3, "b")));

        index.write(first);

        assertThat(search("*")).containsExactly("new");
    }

    @Test
    void takesAnyAttributesWithoutChangingItsMapping() throws Exception {
        String before = opensearch.send("GET", name + "/_mapping", "").text();
        String many =
                IntStream.range(0, 2000).mapToObj(i -> "'key" + i + "': " + i).collect(joining(","));

        index.write(List.of(
                put(0, "a", "many", many),
                put(1, "b", "odd", "'': 1, '.': 2, 'a..b': 3, '_id': 4, 'name': {'x': []},\n'key1': 'line\\nbreak'"),
                put(2, "c", "x".repeat(40_000), "")));

        assertThat(search("*")).hasSize(3);
        assertThat(opensearch.send("GET", name + "/_mapping", "").text()).isEqualTo(before);
    }

    @Test
    void triesAgainUntilEveryItemIsTaken() throws Exception {
        faults.addAll(List.of(429, 503, 200, HANG_UP));

        index.write(List.of(put(0, "a", "kept", ""), put(1, "b", "dropped", ""), delete(2, "b")));

        assertThat(faults).isEmpty();
        assertThat(search("*")).containsExactly("kept");
    }

    @Test
    void commitsOnlyWhatTheIndexHolds() throws Exception {
        try (var consumer = new MockConsumer<String, byte[]>("earliest")) {
            Indexer indexer = new Indexer(consumer, DOCUMENTS.topic(), 1, index);
            consumer.updateBeginningOffsets(Map.of(DOCUMENTS, 0L));
            consumer.addRecord(put(0, "a", "kept", ""));
            indexer.step();
            opensearch.send("PUT", name + "/_block/write", "").requireSuccess();
            consumer.addRecord(delete(1, "a"));

            assertThatThrownBy(indexer::step)
                    .hasMessageContainingAll("refused document \"a\"", "cluster_block_exception");
            assertThat(consumer.committed(Set.of(DOCUMENTS)).get(DOCUMENTS).offset())
                    .isEqualTo(1);
        }
    }

    @Test
    void resumesItsOwnIndexAndRefusesThatOfAnotherLog() throws Exception {
        assertThat(SearchIndex.open(opensearch, name, "log").uuid())
                .isNotEmpty()
                .isEqualTo(index.uuid());
        assertThatThrownBy(() -> SearchIndex.open(opensearch, name, "another log"))
                .hasMessageContaining("was not filled from this topic");
    }

    @Test
    void stopsWhenTheIndexIsDeletedUnderIt() throws Exception {
        opensearch.send("DELETE", name, "").requireSuccess();

        assertThatThrownBy(() -> index.write(List.of(put(0, "a", "lost", "")))).hasMessageContaining("was replaced");
    }
}
