package dev.topple.examples.opensearch;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.topple.examples.opensearch.OpenSearchClient.Answer;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * An index of documents by guid. A record's offset is its document's version, so a record that comes again, or a
 * request that lands late, cannot undo a newer one. Attributes are stored but not indexed, so that no name or value can
 * grow or break the mapping; those worth searching are copied to the field {@code text}.
 */
final class SearchIndex {
    private static final int BULK_CHARS = 4_000_000;
    private static final List<String> SEARCHED = List.of("name", "description", "comment", "owner");
    private static final ObjectMapper JSON =
            new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

    private final OpenSearchClient client;
    private final String name;
    private final String uuid;

    private SearchIndex(OpenSearchClient client, String name, String uuid) {
        this.client = client;
        this.name = name;
        this.uuid = uuid;
    }

    /**
     * Creates the index unless it exists.
     *
     * @param source identifies the log whose offsets are the versions. Those of another log would not compare.
     */
    static SearchIndex open(OpenSearchClient client, String name, String source)
            throws IOException, InterruptedException {
        if (!name.matches("[a-z0-9][a-z0-9._-]*")) {
            throw new IndexException(
                    "'" + name + "' is no index name. Use lower-case letters, digits, '.', '_' and '-'.");
        }
        if (client.send("GET", name, "").status() == 404) {
            JsonNode body = JSON.readTree(SearchIndex.class.getResourceAsStream("mapping.json"));
            body.withObject("/mappings/_meta").put("source", source);
            client.send("PUT", name, body.toString()).requireSuccess();
        }
        JsonNode index = client.send("GET", name, "").requireSuccess().path(name);
        if (!index.at("/mappings/_meta/source").asText().equals(source)) {
            throw new IndexException(
                    "the index '" + name
                            + "' was not filled from this topic as it is now. Delete the index, or choose another with --index.");
        }
        return new SearchIndex(client, name, index.at("/settings/index/uuid").asText());
    }

    String uuid() {
        return uuid;
    }

    /** Returns once the index holds every record or something newer. */
    void write(Iterable<ConsumerRecord<String, byte[]>> records) throws InterruptedException {
        StringBuilder bulk = new StringBuilder();
        for (Iterator<ConsumerRecord<String, byte[]>> each = records.iterator(); each.hasNext(); ) {
            append(bulk, each.next());
            if (bulk.length() >= BULK_CHARS || !each.hasNext()) {
                send(bulk.toString());
                bulk.setLength(0);
            }
        }
        // OpenSearch answers a write to a deleted index by making an empty one.
        JsonNode settings =
                client.send("GET", name + "/_settings/index.uuid", "").requireSuccess();
        if (!settings.path(name).at("/settings/index/uuid").asText().equals(uuid)) {
            throw new IndexException("the index '" + name + "' was replaced. Delete it and start again.");
        }
    }

    private static void append(StringBuilder bulk, ConsumerRecord<String, byte[]> record) {
        if (record.key() == null) {
            throw notADocument(record);
        }
        ObjectNode action = JSON.createObjectNode();
        action.putObject(record.value() == null ? "delete" : "index")
                .put("_id", record.key())
                .put("version", record.offset())
                .put("version_type", "external");
        bulk.append(action).append('\n');
        if (record.value() != null) {
            bulk.append(document(record)).append('\n');
        }
    }

    private static ObjectNode document(ConsumerRecord<String, byte[]> record) {
        try {
            if (JSON.readTree(record.value()) instanceof ObjectNode document && document.has("qualifiedName")) {
                ArrayNode text = document.putArray("text");
                text.add(document.path("qualifiedName").asText().replaceAll("[._@]", " "));
                SEARCHED.stream()
                        .map(document.path("attributes")::path)
                        .filter(JsonNode::isTextual)
                        .forEach(text::add);
                return document;
            }
            throw notADocument(record);
        } catch (IOException e) {
            throw notADocument(record);
        }
    }

    private static IndexException notADocument(ConsumerRecord<?, ?> record) {
        return new IndexException("offset " + record.offset() + " of " + record.topic() + "-" + record.partition()
                + " is not one of Topple's documents. Check --topic.");
    }

    /** Versions make it safe to send the whole request again when only some of its items were turned away. */
    private void send(String bulk) throws InterruptedException {
        Answer answer = client.send(
                "POST",
                name + "/_bulk",
                bulk,
                body -> body.path("items")
                        .valueStream()
                        .anyMatch(item -> OpenSearchClient.isTransient(
                                item.findPath("status").asInt())));
        for (JsonNode item : answer.requireSuccess().required("items")) {
            JsonNode result = item.elements().next();
            if (result.has("error") && result.path("status").asInt() != 409) {
                throw new IndexException(
                        "OpenSearch refused document " + result.path("_id") + ": " + result.path("error"));
            }
        }
    }
}
