package dev.topple.operation;

import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.engine.Engine;
import dev.topple.graph.Body;
import dev.topple.graph.GraphState;
import dev.topple.graph.GraphStore;
import dev.topple.graph.NameEntry;
import dev.topple.graph.Node;
import dev.topple.history.LinkedShells;
import dev.topple.model.command.Action;
import dev.topple.model.entity.Deletion;
import dev.topple.model.entity.Entity;
import dev.topple.model.entity.EntityEvent.Operation;
import dev.topple.model.entity.Guid;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gives a live entity another guid, with its links, its name and the references to it.
 *
 * <p>A graph that is rebuilt from the journal may have a table under one guid while consumers know it under another,
 * because the rules have changed or the former graph was damaged. The service then changes the guid in silence. A replay
 * has told its own reader the first guid, so when it comes to the same change it emits a delete and a create.
 */
public final class GuidChange {
    /** The {@code rule} of a delete that a rebuild brings about. */
    public static final String RULE = "rebuild";

    private GuidChange() {}

    static boolean run(Action.ChangeGuids change, Job job) {
        Engine engine = job.tx.engine();
        GraphStore graph = job.state.graph();
        change.newByOld().forEach((old, next) -> {
            Node node = graph.node(old);
            if (node == null || node.deleted() || graph.node(next) != null) {
                return;
            }
            Entity before = graph.entity(node.softDeleted());
            Node changed = apply(job.state, node, next);
            if (!node.shell()) {
                job.tx.emit(Operation.ENTITY_DELETE, old, node.version(), before, deletion(engine, old, before, next));
                job.tx.emit(Operation.ENTITY_CREATE, next, node.version(), graph.entity(changed), null);
            }
        });
        return true;
    }

    /** The reason for a delete that only corrects what a reader was told. Each is a cascade of one. */
    public static Deletion deletion(Engine engine, Guid cascade, Entity entity, @Nullable Guid replacedBy) {
        return new Deletion(
                engine.settings().deleteMode(),
                cascade,
                1,
                0,
                RULE,
                null,
                null,
                new Deletion.Root(entity.guid(), entity.typeName(), entity.qualifiedName()),
                replacedBy,
                engine.rules().fingerprint());
    }

    /** No entity may have the new guid yet. */
    @CanIgnoreReturnValue
    public static Node apply(GraphState state, Node node, Guid next) {
        GraphStore graph = state.graph();
        Node changed = new Node(next, node.typeName(), node.name(), node.shell(), false, node.stamp(), node.version());
        graph.putNode(changed);
        graph.putBody(next, graph.body(node.guid()));
        new LinkedShells(state).absorb(node.guid(), changed);
        graph.links(next).forEachRemaining(link -> repoint(graph, link.other(), node.guid(), next));
        repointName(state, node.typeName(), node.name(), node.guid(), next);
        // Further unique attributes are indexed as names of the type "type.attribute".
        graph.body(next)
                .attributes()
                .forEach((attribute, value) ->
                        repointName(state, node.typeName() + "." + attribute, value.toString(), node.guid(), next));
        return changed;
    }

    private static void repointName(GraphState state, String typeName, String name, Guid old, Guid next) {
        NameEntry entry = state.names().get(typeName, name);
        if (old.equals(entry.holder())) {
            state.names()
                    .put(typeName, name, new NameEntry(next, entry.holders(), entry.tombstone(), entry.lastGrave()));
        }
    }

    private static void repoint(GraphStore graph, Guid holder, Guid old, Guid next) {
        Body body = graph.body(holder);
        graph.putBody(
                holder,
                new Body(
                        Maps.transformValues(
                                body.attributes(), value -> repointed(value, old.toString(), next.toString())),
                        body.annotations(),
                        body.createdBy(),
                        body.createTime(),
                        body.updatedBy(),
                        body.updateTime()));
    }

    /** A reference within an attribute is stored as {@code {"guid", "typeName"}}. */
    private static Object repointed(Object value, String old, String next) {
        if (value instanceof List<?> list) {
            return list.stream()
                    .map(element -> element == null ? null : repointed(element, old, next))
                    .toList();
        }
        if (value instanceof Map<?, ?> map) {
            return Maps.transformEntries(
                    map,
                    (key, entry) -> entry == null
                            ? null
                            : "guid".equals(key) && entry.equals(old) ? next : repointed(entry, old, next));
        }
        return value;
    }
}
