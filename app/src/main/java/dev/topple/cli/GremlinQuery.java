package dev.topple.cli;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Streams;
import dev.topple.api.ApiJson;
import dev.topple.graph.GraphState;
import dev.topple.graph.TinkerGraphStore;
import dev.topple.model.type.EntityType;
import dev.topple.settings.SettingsException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.Iterator;
import java.util.Map;
import org.apache.tinkerpop.gremlin.language.grammar.GremlinAntlrToJava;
import org.apache.tinkerpop.gremlin.language.grammar.GremlinBaseVisitor;
import org.apache.tinkerpop.gremlin.language.grammar.GremlinParserException;
import org.apache.tinkerpop.gremlin.language.grammar.GremlinQueryParser;
import org.apache.tinkerpop.gremlin.process.traversal.strategy.verification.ReadOnlyStrategy;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.jspecify.annotations.Nullable;

/** A read-only query, with the graph that it runs on. Only this class loads TinkerPop. */
final class GremlinQuery {
    private final String text;
    private final TinkerGraphStore store = new TinkerGraphStore();

    /** Checks the syntax, so that a slip shows before a long log is read. */
    GremlinQuery(String text) {
        this.text = text;
        try {
            GremlinQueryParser.parse(text, new GremlinBaseVisitor<>());
        } catch (GremlinParserException e) {
            throw new SettingsException("Cannot read the Gremlin query: " + e.getMessage());
        }
    }

    GraphState state() {
        return GraphState.on(store);
    }

    /** Prints each result as a line of JSON. */
    void print(Terminal terminal) {
        try {
            Object result = GremlinQueryParser.parse(
                    text, new GremlinAntlrToJava(store.traversal().withStrategies(ReadOnlyStrategy.instance())));
            Iterator<?> results = result instanceof Iterator<?> many
                    ? many
                    : Collections.singleton(result).iterator();
            results.forEachRemaining(each -> terminal.print(ApiJson.write(json(each))));
        } catch (UncheckedIOException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new SettingsException("Cannot run the Gremlin query: "
                    + requireNonNullElse(e.getMessage(), e.getClass().getSimpleName()));
        }
    }

    private static JsonNode json(@Nullable Object value) {
        if (value instanceof Vertex vertex) {
            return json(ImmutableMap.of(
                    "guid",
                    vertex.id(),
                    "typeName",
                    vertex.label(),
                    EntityType.QUALIFIED_NAME,
                    vertex.value(EntityType.QUALIFIED_NAME)));
        } else if (value instanceof Map<?, ?> map) {
            ObjectNode object = ApiJson.MAPPER.createObjectNode();
            map.forEach((key, each) -> object.set(String.valueOf(key), json(each)));
            return object;
        } else if (value instanceof Map.Entry<?, ?> entry) {
            return json(Collections.singletonMap(entry.getKey(), entry.getValue()));
        } else if (value instanceof Iterable<?> list) {
            return ApiJson.MAPPER
                    .createArrayNode()
                    .addAll(Streams.stream(list).map(GremlinQuery::json).toList());
        }
        return ApiJson.MAPPER.valueToTree(
                value == null || value instanceof Number || value instanceof Boolean ? value : value.toString());
    }
}
