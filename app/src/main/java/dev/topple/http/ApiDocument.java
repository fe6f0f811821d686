package dev.topple.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.common.io.Resources;
import dev.topple.api.Address;
import io.javalin.http.Context;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** The OpenAPI document. It is also the one list of the parameters that each read takes. */
record ApiDocument(JsonNode json) {
    static ApiDocument load() {
        try {
            return new ApiDocument(new YAMLMapper()
                    .readTree(Resources.toByteArray(Resources.getResource(ApiDocument.class, "openapi.yaml"))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * A check for each GET of a path, which refuses a parameter that would be ignored: one that is not listed, or a
     * second value for one that is no array. Atlas's paths take anything, since its clients send more than Topple uses.
     */
    Consumer<Context> parameterCheck(String path) {
        if (!path.startsWith(Address.V1)) {
            return context -> {};
        }
        Map<String, Boolean> repeatable = new TreeMap<>();
        for (JsonNode listed : json.path("paths").path(path).path("get").path("parameters")) {
            JsonNode parameter =
                    listed.has("$ref") ? json.at(listed.path("$ref").asText().substring(1)) : listed;
            if (parameter.path("in").asText().equals("query")) {
                repeatable.put(
                        parameter.path("name").asText(),
                        parameter.at("/schema/type").asText().equals("array"));
            }
        }
        return context -> context.queryParamMap().forEach((name, values) -> {
            Boolean mayRepeat = repeatable.get(name);
            if (mayRepeat == null) {
                throw Call.invalid("it takes no parameter '" + name + "'. It takes "
                        + (repeatable.isEmpty() ? "none" : String.join(", ", repeatable.keySet())) + ".");
            }
            if (values.size() > 1 && !mayRepeat) {
                throw Call.invalid("'" + name + "' is given more than once.");
            }
        });
    }
}
