package dev.topple.model.typedef;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;

/** Typed access to the fields of a typedef or patch, with errors that name the field. */
final class Fields {
    private Fields() {}

    static String text(JsonNode parent, String field) {
        JsonNode value = parent.path(field);
        if (!value.isTextual() || value.asText().isEmpty()) {
            throw new ModelException("'" + field + "' must be given, as text.");
        }
        return value.asText();
    }

    static boolean flag(JsonNode parent, String field) {
        return switch (parent.path(field).asText("false").toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default ->
                throw new ModelException("'" + field + "' must be true or false, not " + parent.get(field) + ".");
        };
    }

    static List<JsonNode> list(JsonNode parent, String field) {
        if (parent.hasNonNull(field) && !parent.get(field).isArray()) {
            throw new ModelException("'" + field + "' must be a list.");
        }
        return ImmutableList.copyOf(parent.path(field));
    }

    static List<String> texts(JsonNode parent, String field) {
        return list(parent, field).stream().map(JsonNode::asText).toList();
    }

    static List<ObjectNode> objects(JsonNode parent, String field) {
        List<JsonNode> elements = list(parent, field);
        if (!elements.stream().allMatch(JsonNode::isObject)) {
            throw new ModelException("'" + field + "' must be a list of objects.");
        }
        return elements.stream().map(ObjectNode.class::cast).toList();
    }

    static List<ObjectNode> someObjects(JsonNode parent, String field) {
        List<ObjectNode> elements = objects(parent, field);
        if (elements.isEmpty()) {
            throw new ModelException("'" + field + "' must list at least one definition.");
        }
        return elements;
    }

    static <T> T oneOf(JsonNode parent, String field, Map<String, T> choices, T fallback) {
        if (!parent.hasNonNull(field)) {
            return fallback;
        }
        T choice = choices.get(parent.get(field).asText().toUpperCase(Locale.ROOT));
        if (choice == null) {
            throw new ModelException("'" + field + "' must be one of " + new TreeSet<>(choices.keySet()) + ", not "
                    + parent.get(field) + ".");
        }
        return choice;
    }
}
