package dev.topple.model.typedef;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;

/** One type in Atlas's own JSON, which is what patches edit and what Atlas's clients ask for. */
public record Definition(Category category, ObjectNode json) {
    public String name() {
        return json.path("name").asText();
    }

    public String version() {
        return json.path("typeVersion").asText("1.0");
    }

    Definition copy() {
        return new Definition(category, json.deepCopy());
    }

    /** The list under {@code field}, which is made if it is absent or null. */
    ArrayNode list(String field) {
        return json.get(field) instanceof ArrayNode list ? list : json.putArray(field);
    }

    /** Adds an element unless the list has it. */
    void include(String field, JsonNode element) {
        if (!Iterables.contains(json.path(field), element)) {
            list(field).add(element);
        }
    }
}
