package dev.topple.model.typedef;

import com.fasterxml.jackson.databind.JsonNode;
import dev.topple.model.type.Spelling;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One patch at work. It changes copies, so that a patch that fails or changes nothing leaves no trace.
 */
final class Edit {
    private final Definitions definitions;
    private final JsonNode patch;
    private final Map<String, Definition> copies = new LinkedHashMap<>();

    Edit(Definitions definitions, JsonNode patch) {
        this.definitions = definitions;
        this.patch = patch;
    }

    Definitions definitions() {
        return definitions;
    }

    JsonNode patch() {
        return patch;
    }

    /** The patch's {@code params}. A misspelt one would silently change a rule, so any other is refused. */
    JsonNode params(String... allowed) {
        JsonNode params = patch.path("params");
        params.fieldNames().forEachRemaining(name -> {
            if (!List.of(allowed).contains(name)) {
                throw new ModelException(Spelling.unknown("parameter", name, List.of(allowed)));
            }
        });
        return params;
    }

    Definition target() {
        return copyOf(Fields.text(patch, "typeName"));
    }

    Definition target(Category category) {
        return copyOf(definitions.get(Fields.text(patch, "typeName"), category).name());
    }

    Definition copyOf(String typeName) {
        return copies.computeIfAbsent(typeName, name -> definitions.get(name).copy());
    }

    boolean changesSomething() {
        return copies.values().stream().anyMatch(copy -> !copy.equals(definitions.get(copy.name())));
    }

    void keep() {
        copies.values().forEach(definitions::replace);
    }
}
