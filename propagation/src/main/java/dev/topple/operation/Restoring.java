package dev.topple.operation;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Streams;
import dev.topple.graph.GraphStore;
import dev.topple.graph.Grave;
import dev.topple.graph.Link;
import dev.topple.graph.NameEntry;
import dev.topple.graph.Node;
import dev.topple.history.Cascade;
import dev.topple.history.Cascade.State;
import dev.topple.history.Member;
import dev.topple.model.command.Action;
import dev.topple.model.entity.DeleteMode;
import dev.topple.model.entity.EntityEvent;
import dev.topple.model.type.End;
import dev.topple.model.type.EntityType;
import dev.topple.model.type.Role;
import dev.topple.operation.CommandResult.Cursor;
import dev.topple.rules.DeleteRules;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Brings back what a cascade took, parents first, under the same guids and with the same links. */
final class Restoring {
    private final Job job;
    private final GraphStore graph;
    private final DeleteRules rules;

    Restoring(Job job) {
        this.job = job;
        graph = job.state.graph();
        rules = job.tx.engine().rules();
    }

    boolean restore(Action.Restore restore) {
        Cascade cascade = job.cascadeIn(restore.cascade(), State.DELETED, State.RESTORING, State.RESTORED);
        if (cascade.mode() == DeleteMode.HARD) {
            throw new Job.Rejection("the cascade " + cascade.id() + " was a hard delete.");
        }
        job.count("restored", 0);
        job.tx.makeIrrevocable();
        return cascade.state() == State.RESTORED || restore(cascade);
    }

    /** True once the cascade is back. The cursor's position counts the members that are done, from the last. */
    boolean restore(Cascade cascade) {
        int done = job.cursor.position();
        for (; done < cascade.size() && job.proceeds(); done++) {
            Member member = job.log.member(new Grave(cascade.id(), cascade.size() - 1 - done));
            Node node = member == null ? null : member.buried(graph);
            if (member != null && node != null) {
                restore(node, new Grave(cascade.id(), member.position()));
            }
        }
        boolean finished = done == cascade.size();
        job.cursor = new Cursor(job.cursor.phase(), job.cursor.guid(), finished ? 0 : done);
        job.log.put(cascade.in(finished ? State.RESTORED : State.RESTORING));
        return finished;
    }

    private void restore(Node dead, Grave grave) {
        NameEntry entry = job.state.names().get(dead.typeName(), dead.name());
        Node holder = entry.holder() == null ? null : graph.existing(entry.holder());
        if (holder != null && dead.shell()) {
            return;
        }
        if (holder != null && !holder.shell()) {
            job.note("skipped", dead.typeName() + " " + dead.name() + ": the name is taken again.");
            return;
        }
        if (lacksOwner(dead, grave)) {
            job.note(
                    "skipped",
                    dead.typeName() + " " + dead.name() + ": its owner is not live, or has another in its place.");
            return;
        }
        Node node = dead.changed(dead.name(), dead.shell(), dead.shell() ? dead.stamp() : job.tx.stamp());
        graph.putNode(node);
        job.state
                .names()
                .put(node.typeName(), node.name(), entry.heldBy(node.guid()).withTombstone(null));
        List<Link> kept = ImmutableList.copyOf(graph.links(node.guid()));
        kept.forEach(link -> graph.removeHalf(node.guid(), link.role(), link.other()));
        // A shell only stood in for it, for references that came since.
        if (holder != null) {
            graph.absorb(holder.guid(), node.guid());
        }
        kept.forEach(link -> relink(node, link));
        if (!node.shell()) {
            job.count("restored", 1);
            job.tx.emit(EntityEvent.Operation.ENTITY_CREATE, node.guid(), node.version(), graph.entity(node), null);
        }
    }

    private boolean lacksOwner(Node node, Grave grave) {
        EntityType type = rules.model().find(node.typeName());
        List<Link> owners = type == null
                ? List.of()
                : type.endsWith(End.Trait.OWNED).stream()
                        .flatMap(end -> Streams.stream(graph.links(node.guid(), end.role())))
                        .toList();
        return !owners.isEmpty()
                && owners.stream().noneMatch(link -> {
                    Node owner = graph.node(link.other());
                    return owner != null
                            && (owner.deleted()
                                    ? isYetToReturn(owner, grave)
                                    : hasRoom(owner, link.role().opposite()));
                });
    }

    /** Where ownership runs in a circle, something has to come back before its owner. */
    private boolean isYetToReturn(Node owner, Grave current) {
        NameEntry entry = job.state.names().get(owner.typeName(), owner.name());
        Grave grave = entry.lastGrave();
        return entry.holder() == null
                && grave != null
                && grave.cascade().equals(current.cascade())
                && grave.position() <= current.position();
    }

    private void relink(Node node, Link link) {
        Node far = graph.node(link.other());
        Node live = far != null && far.deleted() ? successor(far, link, node) : far;
        if (live != null
                && hasRoom(node, link.role())
                && hasRoom(live, link.role().opposite())) {
            graph.connect(node.guid(), link.role(), live.guid(), job.tx.stamp());
        } else if (live == null && far != null) {
            // The link waits with the far end, and returns when that does.
            graph.putHalf(far.guid(), link.role().opposite(), node.guid(), link.stamp());
        }
    }

    /** A table whose database was created anew belongs in the new one, or dropping that would not take it. */
    private @Nullable Node successor(Node dead, Link link, Node node) {
        boolean contains = rules.follows(dead.typeName(), link.role().opposite(), node.typeName(), true)
                && !rules.follows(dead.typeName(), link.role().opposite(), node.typeName(), false);
        return contains ? job.state.live(dead.typeName(), dead.name()) : null;
    }

    private boolean hasRoom(Node node, Role role) {
        EntityType type = rules.model().find(node.typeName());
        return type == null
                || !type.has(role, End.Trait.SINGLE)
                || !graph.links(node.guid(), role).hasNext();
    }
}
