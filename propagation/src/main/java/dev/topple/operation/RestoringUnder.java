package dev.topple.operation;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import dev.topple.graph.GraphStore;
import dev.topple.graph.Node;
import dev.topple.history.Cascade;
import dev.topple.history.Cascade.State;
import dev.topple.model.command.Action;
import dev.topple.model.entity.DeleteMode;
import dev.topple.model.entity.Deletion;
import dev.topple.model.entity.Guid;
import dev.topple.model.type.End;
import dev.topple.model.type.EntityType;
import dev.topple.model.type.Spelling;
import dev.topple.operation.CommandResult.Cursor;
import dev.topple.rules.DeleteRules;
import dev.topple.storage.Decoder;
import dev.topple.storage.Encoder;
import dev.topple.storage.Row;
import dev.topple.storage.Rows;
import dev.topple.storage.Space;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Undoes every cascade since a time that began at or under one entity: Hive drops a database as one delete for each
 * table, and then one for itself. It first queues the cascades, and then restores them from the last to the first.
 *
 * <pre>COMMAND_QUEUES + command id    inverted sequence | cascade id</pre>
 */
final class RestoringUnder {
    private static final int RESTORING = 1;
    private static final int MAX_ANCESTORS = 1000;

    private record Name(String typeName, String name) {}

    private final Job job;
    private final Action.RestoreUnder under;
    private final DeleteRules rules;
    private final Rows rows;
    private final byte[] queue;

    RestoringUnder(Job job, Action.RestoreUnder under) {
        this.job = job;
        this.under = under;
        rules = job.tx.engine().rules();
        rows = job.state.rows();
        queue = Space.COMMAND_QUEUES.key(16).guid(job.command.id()).done();
    }

    boolean step() {
        if (rules.model().find(under.typeName()) == null) {
            throw new Job.Rejection("the model has "
                    + Spelling.unknown(
                            "type",
                            under.typeName(),
                            rules.model().entityTypes().keySet()));
        }
        job.count("cascades", 0);
        job.count("restored", 0);
        job.tx.makeIrrevocable();
        return (job.cursor.phase() == RESTORING || enqueue()) && restoreQueued();
    }

    private boolean enqueue() {
        for (Iterator<Cascade> cascades = job.log.newestFirst(job.cursor.guid()); cascades.hasNext(); ) {
            Cascade cascade = cascades.next();
            if (cascade.time() < under.since()) {
                break;
            }
            if (!job.proceeds()) {
                job.cursor = new Cursor(0, cascade.id(), 0);
                return false;
            }
            if (cascade.state() == State.DELETED
                    && cascade.mode() == DeleteMode.SOFT
                    && cascade.replacedBy() == null
                    && isUnder(cascade.root())) {
                rows.put(
                        queue,
                        new Encoder(24)
                                .fixed(~cascade.moment().stamp().sequence(), 8)
                                .guid(cascade.id())
                                .done(),
                        Rows.ALL);
            }
        }
        job.cursor = new Cursor(RESTORING, null, 0);
        return true;
    }

    private boolean restoreQueued() {
        for (Iterator<Row> queued = rows.scan(queue, Rows.ALL); queued.hasNext(); ) {
            Row row = queued.next();
            Cascade cascade = job.log.get(new Decoder(row.key(), 8).guid());
            if (cascade != null && (cascade.state() == State.DELETED || cascade.state() == State.RESTORING)) {
                if (!new Restoring(job).restore(cascade)) {
                    return false;
                }
                job.count("cascades", 1);
            }
            job.cursor = new Cursor(RESTORING, null, 0);
            rows.remove(queue, row.key());
        }
        return true;
    }

    /** Climbs from a root to all whose delete would have taken it: by the links that it had, and by its name. */
    private boolean isUnder(Deletion.Root root) {
        GraphStore graph = job.state.graph();
        Node first = graph.node(requireNonNull(Guid.parse(root.guid())));
        Deque<Node> nodes = new ArrayDeque<>(first == null ? List.of() : List.of(first));
        Set<Guid> seen = new HashSet<>();
        while (!nodes.isEmpty() && seen.size() < MAX_ANCESTORS) {
            Node node = nodes.poll();
            EntityType type = rules.model().find(node.typeName());
            if (isOrIsNamedAfterTarget(new Name(node.typeName(), node.name()), new HashSet<>())) {
                return true;
            }
            for (End end : type == null ? List.<End>of() : type.ends().values()) {
                if (rules.follows(end.farType(), end.role().opposite(), node.typeName(), true)) {
                    Streams.stream(graph.links(node.guid(), end.role()))
                            .filter(link -> seen.add(link.other()))
                            .map(link -> graph.node(link.other()))
                            .filter(Objects::nonNull)
                            .forEach(nodes::add);
                }
            }
        }
        return false;
    }

    private boolean isOrIsNamedAfterTarget(Name name, Set<Name> seen) {
        if (rules.model().isA(name.typeName(), under.typeName()) && name.name().equals(under.qualifiedName())) {
            return true;
        }
        return seen.add(name)
                && rules.parentTypes(name.typeName()).stream()
                        .anyMatch(parent -> parent.namesFor(name.name()).stream()
                                .anyMatch(parentName ->
                                        isOrIsNamedAfterTarget(new Name(parent.typeName(), parentName), seen)));
    }
}
