package dev.topple.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.topple.engine.Engine;
import dev.topple.graph.Body;
import dev.topple.graph.GraphStore;
import dev.topple.graph.Node;
import dev.topple.model.entity.Guid;
import dev.topple.model.type.End;
import dev.topple.model.type.EntityType;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongConsumer;

/** Estimates the heap that an answer in Atlas's format takes, as a JSON tree and then as text. */
final class AtlasReadSize {
    private static final int BYTES_PER_ENTITY = 3000;
    private static final int BYTES_PER_LINK = 1200;
    private static final int BYTES_PER_VALUE = 100;
    private static final int BYTES_PER_CHARACTER = 3;

    private AtlasReadSize() {}

    /** Tells the size of {@link AtlasEntities#withOwned} part by part, before any of it is built. */
    static void ofOwned(Engine engine, Node root, AtlasEntities.Detail detail, LongConsumer parts) {
        GraphStore graph = engine.state().graph();
        Set<Guid> seen = new HashSet<>(Set.of(root.guid()));
        for (Deque<Node> owners = new ArrayDeque<>(List.of(root)); !owners.isEmpty(); ) {
            Node node = owners.poll();
            boolean whole = node.equals(root) || !detail.minExtInfo();
            parts.accept(whole ? of(graph.body(node.guid())) : Turn.entryBytes(node.name()));
            EntityType type = engine.rules().model().find(node.typeName());
            if (type == null) {
                continue;
            }
            for (End end : type.ends().values()) {
                boolean shown = whole
                        && !end.name().isEmpty()
                        && (!detail.ignoreRelationships() || type.attributes().containsKey(end.name()));
                if (shown || end.is(End.Trait.OWNS)) {
                    graph.links(node.guid(), end.role()).forEachRemaining(link -> {
                        Node far = graph.node(link.other());
                        if (far != null && shown) {
                            parts.accept(BYTES_PER_LINK + 2 * of(far.name()));
                        }
                        if (far != null && end.is(End.Trait.OWNS) && seen.add(far.guid())) {
                            parts.accept(BYTES_PER_VALUE + of(far.name()));
                            owners.add(far);
                        }
                    });
                }
            }
        }
    }

    /** Of an answer that is built already. */
    static long of(JsonNode json) {
        return BYTES_PER_VALUE
                + (json.isTextual() ? of(json.asText()) : 0)
                + json.valueStream().mapToLong(AtlasReadSize::of).sum();
    }

    private static long of(Body body) {
        return BYTES_PER_ENTITY
                + of(body.attributes().toString())
                + of(body.annotations().toString());
    }

    private static long of(String text) {
        return (long) BYTES_PER_CHARACTER * text.length();
    }
}
