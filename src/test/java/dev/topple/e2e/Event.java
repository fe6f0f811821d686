package dev.topple.e2e;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** An event as a consumer reads it. */
record Event(JsonNode json) {
    static final ObjectMapper JSON = new ObjectMapper();

    static Event of(byte[] value) {
        try {
            return new Event(JSON.readTree(value));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The live entities of an index that has followed these events, as in {@code hive_db sales@primary}. */
    static Set<String> index(List<Event> events) {
        Map<String, String> byGuid = new HashMap<>();
        events.forEach(event -> byGuid.compute(event.guid(), (guid, old) -> event.isDelete() ? null : event.entity()));
        return new TreeSet<>(byGuid.values());
    }

    String operation() {
        return json.at("/message/operationType").asText();
    }

    boolean isDelete() {
        return operation().equals("ENTITY_DELETE");
    }

    String guid() {
        return json.at("/message/entity/guid").asText();
    }

    /** As in {@code hive_db sales@primary}. */
    String entity() {
        return json.at("/message/entity/typeName").asText() + " "
                + json.at("/message/entity/attributes/qualifiedName").asText();
    }

    JsonNode withoutSource() {
        JsonNode copy = json.deepCopy();
        ((ObjectNode) copy.get("topple")).remove("source");
        return copy;
    }
}
