package dev.topple.engine;

import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.graph.Body;
import dev.topple.graph.NameEntry;
import dev.topple.graph.Node;
import dev.topple.graph.Stamp;
import dev.topple.model.entity.Guid;
import dev.topple.order.Tombstones;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Creates and changes single entities, and notes their events. */
final class Entities {
    private static final String CUSTOM_ATTRIBUTES = "customAttributes";

    private final Transaction tx;
    private final List<Node> newShells = new ArrayList<>();
    private int nextOrdinal;

    Entities(Transaction tx) {
        this.tx = tx;
    }

    /** Shells are numbered after the entities that the message spells out. */
    void reserveOrdinals(int count) {
        nextOrdinal = count;
    }

    /** A new entity, which goes by its guid if {@code name} is null. */
    Node create(
            String typeName, @Nullable String name, NameEntry entry, int ordinal, @Nullable Guid given, boolean shell) {
        Guid guid = given;
        for (int attempt = entry.holders(); guid == null || tx.graph.node(guid) != null; attempt++) {
            guid = tx.ids.entity(ordinal, typeName, requireNonNullElse(name, ""), attempt);
        }
        // A shell has not been written, so no write is late for it.
        Stamp stamp = shell ? new Stamp(0, tx.stamp().origin(), tx.stamp().sequence()) : tx.stamp();
        Node node = new Node(guid, typeName, name == null ? guid.toString() : name, shell, false, stamp, 0);
        tx.graph.putNode(node);
        tx.state
                .names()
                .put(typeName, node.name(), (shell ? entry : Tombstones.written(entry, tx.moment)).heldBy(guid));
        return node;
    }

    Node createShell(String typeName, String name) {
        tx.shells++;
        Node shell = create(typeName, name, tx.state.names().get(typeName, name), nextOrdinal++, null, true);
        newShells.add(shell);
        return shell;
    }

    /** The shells that the message has made so far, as they were then. */
    List<Node> newShells() {
        return newShells;
    }

    /** A shell that is made only to be deleted. It does not count as a holder, so it has no part in the next one's guid. */
    Node createStandIn(String typeName, String name) {
        NameEntry entry = tx.state.names().get(typeName, name);
        Node shell = create(typeName, name, entry, nextOrdinal++, null, true);
        tx.state
                .names()
                .put(
                        typeName,
                        name,
                        new NameEntry(shell.guid(), entry.holders(), entry.tombstone(), entry.lastGrave()));
        return shell;
    }

    /** Gives a new entity its attributes. */
    void fill(Node node, Map<String, @Nullable Object> sent, Map<String, Object> annotations) {
        Body body = body(Body.EMPTY, Attributes.merge(null, Map.of(), sent, false), annotations);
        tx.graph.putBody(node.guid(), body);
        tx.events.changed(null, node, body);
    }

    /** Writes to an entity under its present name. Even a write that changes nothing is remembered. */
    @CanIgnoreReturnValue
    Node update(Node node, Map<String, @Nullable Object> sent, Map<String, Object> annotations, boolean partial) {
        Body old = tx.graph.body(node.guid());
        Map<String, Object> attributes =
                Attributes.merge(tx.model.find(node.typeName()), old.attributes(), sent, partial);
        boolean completes = node.shell() && !partial;
        Map<String, Object> annotated =
                completes ? annotations : withCustomAttributes(old.annotations(), annotations.get(CUSTOM_ATTRIBUTES));
        if (completes || attributes != old.attributes() || !annotated.equals(old.annotations())) {
            return save(
                    node,
                    node.changed(node.name(), node.shell() && partial, tx.stamp()),
                    body(completes ? Body.EMPTY : old, attributes, annotated));
        }
        Node stamped = node.stamped(tx.stamp());
        tx.graph.putNode(stamped);
        return stamped;
    }

    /** Notes that the links which an entity sent have changed. */
    void relinked(Guid guid) {
        if (!tx.events.hasChanged(guid)) {
            Node node = tx.graph.existing(guid);
            Body old = tx.graph.body(guid);
            save(
                    node,
                    node.changed(node.name(), node.shell(), node.stamp()),
                    body(old, old.attributes(), old.annotations()));
        }
    }

    @CanIgnoreReturnValue
    Node save(Node before, Node after, Body body) {
        tx.graph.putNode(after);
        tx.graph.putBody(after.guid(), body);
        tx.events.changed(before, after, body);
        return after;
    }

    Body body(Body old, Map<String, Object> attributes, Map<String, Object> annotations) {
        boolean first = old.createdBy().isEmpty();
        return new Body(
                attributes,
                annotations,
                first ? tx.cause.user() : old.createdBy(),
                first ? tx.cause.time() : old.createTime(),
                tx.cause.user(),
                tx.cause.time());
    }

    /** Of the annotations, hooks can change only these once an entity exists. */
    private static Map<String, Object> withCustomAttributes(Map<String, Object> stored, @Nullable Object sent) {
        if (sent == null) {
            return stored;
        }
        return Attributes.merge(
                null, stored, Collections.singletonMap(CUSTOM_ATTRIBUTES, sent.equals(Map.of()) ? null : sent), false);
    }
}
