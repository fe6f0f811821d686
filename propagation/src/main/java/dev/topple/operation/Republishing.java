package dev.topple.operation;

import dev.topple.graph.GraphState;
import dev.topple.graph.GraphStore;
import dev.topple.graph.Node;
import dev.topple.history.Cascade;
import dev.topple.history.Member;
import dev.topple.model.command.Action;
import dev.topple.model.entity.Deletion;
import dev.topple.model.entity.EntityEvent.Operation;
import dev.topple.operation.CommandResult.Cursor;
import java.util.Iterator;

/** Emits events again, to fill a new index or to mend one. Live traffic goes on between the steps. */
final class Republishing {
    private Republishing() {}

    static boolean entities(Job job) {
        GraphStore graph = job.state.graph();
        job.count("republished", 0);
        job.tx.makeIrrevocable();
        for (Iterator<Node> nodes = graph.nodes(job.cursor.guid()); nodes.hasNext(); ) {
            if (!job.proceeds()) {
                return false;
            }
            Node node = nodes.next();
            job.cursor = new Cursor(0, node.guid(), 0);
            if (!node.deleted() && !node.shell()) {
                job.tx.emit(Operation.ENTITY_UPDATE, node.guid(), node.version(), graph.entity(node), null);
                job.count("republished", 1);
            }
        }
        return true;
    }

    /** A name that is live again is left out, since an index that goes by name would lose the new entity. */
    static boolean deletes(Action.RepublishDeletes deletes, Job job) {
        job.count("republished", 0);
        job.tx.makeIrrevocable();
        for (Iterator<Cascade> cascades = job.log.newestFirst(job.cursor.guid()); cascades.hasNext(); ) {
            Cascade cascade = cascades.next();
            // A drop that was held, or came late, has its events long after its time, so the order of ids is no help.
            if (Math.max(cascade.time(), cascade.deletedAt()) < deletes.since()) {
                if (!job.proceeds()) {
                    job.cursor = new Cursor(0, cascade.id(), 0);
                    return false;
                }
                continue;
            }
            for (Iterator<Member> members = job.log.members(
                            cascade.id(), cascade.id().equals(job.cursor.guid()) ? job.cursor.position() : 0);
                    members.hasNext(); ) {
                Member member = members.next();
                if (!job.proceeds()) {
                    job.cursor = new Cursor(0, cascade.id(), member.position());
                    return false;
                }
                if (isStillGone(cascade, member, job.state)) {
                    Deletion deletion = new Deletion(
                            cascade.mode(),
                            cascade.id(),
                            cascade.size(),
                            member.depth(),
                            member.rule(),
                            member.via(),
                            member.from(),
                            cascade.root(),
                            null,
                            cascade.rules());
                    job.tx.emit(
                            Operation.ENTITY_DELETE,
                            cascade.id(),
                            member.position(),
                            member.deletedEntity(job.state.graph().body(member.guid())),
                            deletion);
                    job.count("republished", 1);
                }
            }
        }
        return true;
    }

    /** A document is as live as the entity that it belongs to. */
    private static boolean isStillGone(Cascade cascade, Member member, GraphState state) {
        if (member.document()) {
            Node owner = member.from() == null ? null : state.graph().node(member.from());
            return owner == null
                    ? state.live(cascade.root().typeName(), cascade.root().qualifiedName()) == null
                    : (owner.deleted() && state.live(owner.typeName(), owner.name()) == null);
        }
        Node same = state.graph().node(member.guid());
        return (same == null || same.deleted()) && state.live(member.typeName(), member.name()) == null;
    }
}
