package dev.topple.operation;

import static java.util.Objects.requireNonNull;

import dev.topple.graph.NameEntry;
import dev.topple.graph.Node;
import dev.topple.history.Cascade;
import dev.topple.history.Cascade.State;
import dev.topple.history.CascadeLog;
import dev.topple.history.Member;
import dev.topple.model.command.Action;
import dev.topple.model.entity.DeleteMode;
import dev.topple.model.entity.Deletion;
import dev.topple.model.entity.Guid;
import dev.topple.model.type.Spelling;
import dev.topple.operation.Ancestry.Name;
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
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Undoes every cascade since a time that began at or under one entity: Hive drops a database as one delete for each
 * table, and then one for itself. It first queues the cascades, and then restores them from the last to the first.
 *
 * <pre>COMMAND_QUEUES + command id    inverted sequence | cascade id</pre>
 */
final class RestoringUnder {
    /** The cursor's first phase. The others are those of {@link Restoring}. */
    private static final int QUEUEING = 0;

    private static final int MAX_ANCESTORS = 1000;

    private final Job job;
    private final Action.RestoreUnder under;
    private final DeleteRules rules;
    private final Ancestry ancestry;
    private final Rows rows;
    private final byte[] queue;

    RestoringUnder(Job job, Action.RestoreUnder under) {
        this.job = job;
        this.under = under;
        rules = job.tx.engine().rules();
        ancestry = new Ancestry(rules, job.state.graph());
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
        return (job.cursor.phase() != QUEUEING || enqueue()) && restoreQueued();
    }

    private boolean enqueue() {
        for (Iterator<Cascade> cascades = job.log.newestFirst(job.cursor.guid()); cascades.hasNext(); ) {
            Cascade cascade = cascades.next();
            if (cascade.id().compareTo(CascadeLog.idAt(under.since())) < 0) {
                break;
            }
            if (!job.proceeds()) {
                job.cursor = new Cursor(QUEUEING, cascade.id(), 0);
                return false;
            }
            if (cascade.time() >= under.since()
                    && (cascade.state() == State.DELETED || cascade.state() == State.PARTLY_RESTORED)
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
        job.cursor = Restoring.START;
        return true;
    }

    private boolean restoreQueued() {
        for (Iterator<Row> queued = rows.scan(queue, Rows.ALL); queued.hasNext(); ) {
            Row row = queued.next();
            Cascade cascade = job.log.get(new Decoder(row.key(), 8).guid());
            if (cascade != null && Restoring.UNFINISHED.contains(cascade.state())) {
                if (!new Restoring(job).restore(cascade)) {
                    return false;
                }
                job.count("cascades", 1);
            }
            job.cursor = Restoring.START;
            rows.remove(queue, row.key());
        }
        return true;
    }

    /** Climbs from a root to all whose delete would have taken it: by the links that it had, and by its name. */
    private boolean isUnder(Deletion.Root root) {
        Node first = job.state.graph().node(requireNonNull(Guid.parse(root.guid())));
        Deque<Node> nodes = new ArrayDeque<>(first == null ? List.of() : List.of(first));
        Set<Guid> seen = new HashSet<>();
        Set<Name> seenNames = new HashSet<>();
        while (!nodes.isEmpty() && seen.size() < MAX_ANCESTORS) {
            Node node = nodes.poll();
            if (isTarget(new Name(node.typeName(), node.name()))
                    || ancestry.namedParents(node).anyMatch(name -> isOrIsNamedAfterTarget(name, seenNames))) {
                return true;
            }
            ancestry.linkedParents(node).stream()
                    .flatMap(List::stream)
                    .filter(parent -> seen.add(parent.guid()))
                    .forEach(nodes::add);
        }
        return false;
    }

    /** Where the graph has the entity behind a name, its links say what it may be named after. */
    private boolean isOrIsNamedAfterTarget(Name name, Set<Name> seen) {
        if (isTarget(name)) {
            return true;
        }
        if (!seen.add(name)) {
            return false;
        }
        Node node = lastHolder(name);
        return (node == null ? ancestry.namedParents(name) : ancestry.namedParents(node))
                .anyMatch(parent -> isOrIsNamedAfterTarget(parent, seen));
    }

    private @Nullable Node lastHolder(Name name) {
        NameEntry entry = job.state.names().get(name.typeName(), name.name());
        Member deleted = entry.lastGrave() == null ? null : job.log.member(entry.lastGrave());
        Guid guid = entry.holder() == null && deleted != null ? deleted.guid() : entry.holder();
        return guid == null ? null : job.state.graph().node(guid);
    }

    private boolean isTarget(Name name) {
        return rules.model().isA(name.typeName(), under.typeName())
                && name.name().equals(under.qualifiedName());
    }
}
