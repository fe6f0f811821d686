package dev.topple.operation;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.topple.graph.GraphStore;
import dev.topple.graph.Grave;
import dev.topple.graph.NameEntry;
import dev.topple.graph.Node;
import dev.topple.history.Cascade;
import dev.topple.history.Cascade.State;
import dev.topple.history.CascadeLog;
import dev.topple.history.LinkedShells;
import dev.topple.history.Member;
import dev.topple.model.command.Action;
import dev.topple.model.entity.Guid;
import dev.topple.operation.CommandResult.Cursor;
import java.util.Iterator;

/** Removes soft-deleted entities for good. It emits nothing: their deletes went out when they were deleted. */
final class Purging {
    private static final ImmutableSet<State> IN_USE =
            Sets.immutableEnumSet(State.HELD, State.RELEASING, State.RESTORING);

    private Purging() {}

    /** The cascade's record stays, and still says why each entity is gone. */
    static boolean purge(Action.Purge purge, Job job) {
        Cascade cascade =
                job.cascadeIn(purge.cascade(), State.DELETED, State.PARTLY_RESTORED, State.PURGING, State.PURGED);
        job.count("purged", 0);
        job.tx.makeIrrevocable();
        boolean done = purgeMembers(cascade, job, false);
        job.log.put(cascade.in(done ? State.PURGED : State.PURGING));
        return done;
    }

    /**
     * Purges what Topple deleted before a time, and removes the records of those cascades. Ids sort by the time that a
     * message stated, so it looks at the older ones, and at those that a wrong clock has put in the future.
     */
    static boolean purgeBefore(Action.PurgeBefore purge, Job job) {
        job.count("purged", 0);
        job.tx.makeIrrevocable();
        Guid recent = CascadeLog.idAt(purge.before());
        Guid future = CascadeLog.idAt(job.command.time() + 1);
        Iterator<Cascade> cascades = job.log.newestFirst(job.cursor.guid());
        while (cascades.hasNext()) {
            Cascade cascade = cascades.next();
            if (cascade.id().compareTo(recent) > 0 && cascade.id().compareTo(future) < 0) {
                cascades = job.log.newestFirst(recent);
                continue;
            }
            job.cursor = new Cursor(0, cascade.id(), 0);
            if (IN_USE.contains(cascade.state()) || cascade.deletedAt() >= purge.before()) {
                if (!job.proceeds()) {
                    return false;
                }
                continue;
            }
            if (!purgeMembers(cascade, job, true)) {
                job.log.put(cascade.in(State.PURGING));
                return false;
            }
            job.log.remove(cascade.id());
            job.count("cascades", 1);
        }
        return true;
    }

    private static boolean purgeMembers(Cascade cascade, Job job, boolean forget) {
        GraphStore graph = job.state.graph();
        LinkedShells linkedShells = new LinkedShells(job.state);
        for (Iterator<Member> members = job.log.members(cascade.id(), job.cursor.position()); members.hasNext(); ) {
            Member member = members.next();
            if (!job.proceeds()) {
                job.cursor = new Cursor(0, cascade.id(), member.position());
                return false;
            }
            Node node = member.buried(graph);
            if (node != null) {
                graph.links(node.guid()).forEachRemaining(link -> {
                    graph.removeHalf(node.guid(), link.role(), link.other());
                    linkedShells.remove(link.other(), node.guid());
                });
                graph.remove(node.guid());
                job.count("purged", 1);
            }
            if (forget) {
                forget(new Grave(cascade.id(), member.position()), member, job);
            }
        }
        return true;
    }

    private static void forget(Grave grave, Member member, Job job) {
        NameEntry entry = job.state.names().get(member.typeName(), member.name());
        if (grave.equals(entry.lastGrave())) {
            job.state.names().put(member.typeName(), member.name(), entry.withGrave(null));
        }
        job.log.removeMember(grave);
    }
}
