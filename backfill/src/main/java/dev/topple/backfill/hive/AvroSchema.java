package dev.topple.backfill.hive;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Streams;
import dev.topple.backfill.hive.HiveTable.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Turns an Avro schema into Hive's columns and type names. */
final class AvroSchema {
    private static final ObjectMapper JSON = new ObjectMapper();
    /** Records that each use the one before twice would otherwise double a type's text at every step. */
    private static final int MAX_TYPE_LENGTH = 1 << 20;

    private final Map<String, String> namedTypes = new HashMap<>();

    private AvroSchema() {}

    /** None if the schema is malformed, recursive or not a record. */
    static List<Column> columns(String schema) {
        try {
            return new AvroSchema().fields(JSON.readTree(schema));
        } catch (JsonProcessingException | IllegalArgumentException e) {
            return List.of();
        }
    }

    private List<Column> fields(JsonNode record) {
        List<Column> columns = new ArrayList<>();
        for (JsonNode field : record.path("fields")) {
            columns.add(new Column(
                    field.required("name").asText().toLowerCase(Locale.ROOT),
                    type(field.required("type")),
                    field.path("doc").asText("")));
        }
        return columns;
    }

    private String type(JsonNode schema) {
        String type = schema.isArray() ? union(schema) : schema.isObject() ? complex(schema) : named(schema.asText());
        checkArgument(type.length() <= MAX_TYPE_LENGTH);
        if (schema.has("name")) {
            namedTypes.put(withoutNamespace(schema.path("name").asText()), type);
        }
        return type;
    }

    private String union(JsonNode schema) {
        List<String> members = Streams.stream(schema)
                .map(this::type)
                .filter(member -> !member.equals("void"))
                .toList();
        return members.size() == 1 ? members.get(0) : "uniontype<" + String.join(",", members) + ">";
    }

    private String complex(JsonNode schema) {
        String logical = schema.path("logicalType").asText();
        return switch (schema.required("type").asText() + (logical.isEmpty() ? "" : " " + logical)) {
            case "bytes decimal" ->
                "decimal(" + schema.required("precision").asInt() + ","
                        + schema.path("scale").asInt() + ")";
            case "string char", "string varchar" ->
                logical + "(" + schema.required("maxLength").asInt() + ")";
            case "int date" -> "date";
            case "long timestamp-millis" -> "timestamp";
            case "array" -> "array<" + type(schema.required("items")) + ">";
            case "map" -> "map<string," + type(schema.required("values")) + ">";
            case "record" ->
                fields(schema).stream()
                        .map(field -> field.name() + ":" + field.type())
                        .collect(joining(",", "struct<", ">"));
            default -> type(schema.required("type"));
        };
    }

    private String named(String name) {
        return switch (name) {
            case "boolean", "int", "float", "double", "string" -> name;
            case "long" -> "bigint";
            case "bytes", "fixed" -> "binary";
            case "enum" -> "string";
            case "null" -> "void";
            default -> {
                String type = namedTypes.get(withoutNamespace(name));
                checkArgument(type != null);
                yield type;
            }
        };
    }

    private static String withoutNamespace(String name) {
        return name.substring(name.lastIndexOf('.') + 1);
    }
}
