package dev.topple.engine;

import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.graph.Node;
import dev.topple.graph.Stamp;
import dev.topple.history.Cascade;
import dev.topple.history.CascadeLog;
import dev.topple.model.entity.DeleteMode;
import dev.topple.model.entity.Guid;
import dev.topple.model.hook.HookMessage;
import dev.topple.model.hook.Reference;
import dev.topple.model.hook.Refusal;
import dev.topple.rules.DeletePlanner;
import dev.topple.rules.Plan;
import dev.topple.rules.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Plans deletes, and then carries them out or holds them. */
final class Cascader {
    private final Transaction tx;

    Cascader(Transaction tx) {
        this.tx = tx;
    }

    void delete(HookMessage.Delete delete) {
        List<Lookup.Found> targets = new ArrayList<>();
        for (Reference target : delete.targets()) {
            try {
                targets.add(tx.lookup.toDelete(target));
            } catch (Refusal e) {
                throw e.within("entities[" + targets.size() + "]");
            }
        }
        targets.replaceAll(new SupertypeShells(tx)::claim);
        DeleteMode mode = requireNonNullElse(delete.mode(), tx.engine.settings().deleteMode());
        List<Node> roots = new ArrayList<>();
        DeleteRequest request = new DeleteRequest(roots, delete.cascade(), mode, tx.moment, null);
        for (Lookup.Found target : targets) {
            Node root = target.node() == null && delete.cascade() ? standIn(target) : target.node();
            if (root != null) {
                roots.add(root);
            } else if (target.name() != null) {
                tx.state
                        .names()
                        .put(
                                target.typeName(),
                                target.name(),
                                tx.tombstones.leave(target.entry(), tx.moment, request.tombstone()));
            }
        }
        tx.unknownTargets += targets.size() - roots.size();
        if (!roots.isEmpty()) {
            Plan plan;
            do {
                // A shell that the message names too may have become part of another entity.
                roots.removeIf(root -> tx.graph.node(root.guid()) == null);
                plan = plan(request, Set.of());
            } while (mergesShells(plan));
            if (!roots.isEmpty()) {
                noteSparedRoots(request, plan);
                carryOut(request, plan, Set.of(), true);
            }
        }
    }

    /**
     * Release 0.1.0 left a supertype's shell beside the entity that arrived under its name. What links to such a shell
     * belongs in the cascade too. Returns true if a shell was merged, so that the plan is out of date.
     */
    boolean mergesShells(Plan plan) {
        SupertypeShells shells = new SupertypeShells(tx);
        boolean merged = false;
        for (Step step : plan.steps()) {
            Node node = step.document() == null ? tx.graph.node(step.guid()) : null;
            merged |= node != null && shells.mergeInto(node.typeName(), node.name());
        }
        return merged;
    }

    /** A database that was never seen still takes the tables that are named after it. A shell is the root of that cascade. */
    private @Nullable Node standIn(Lookup.Found target) {
        String name = target.name();
        if (name == null || !planner().wouldTakeChildren(target.typeName(), name, tx.moment)) {
            return null;
        }
        Node made = tx.state.live(target.typeName(), name);
        return made != null ? made : tx.entities.createStandIn(target.typeName(), name);
    }

    /**
     * Plans a delete that follows from an update, and carries it out.
     *
     * @param exempt entities that it must leave alone
     * @param last nothing that could refuse the message comes after
     */
    void run(DeleteRequest request, Set<Guid> exempt, boolean last) {
        if (!request.roots().isEmpty()) {
            carryOut(request, plan(request, exempt), exempt, last);
        }
    }

    private Plan plan(DeleteRequest request, Set<Guid> exempt) {
        // A twin has lost its name already, so it cannot wait.
        int limit = request.replacedBy() == null ? tx.engine.settings().cascadeLimit() : Integer.MAX_VALUE;
        return new DeletePlanner(tx.engine.rules(), tx.state, exempt)
                .plan(request.roots(), request.cascade(), request.moment(), limit);
    }

    private void noteSparedRoots(DeleteRequest request, Plan plan) {
        if (plan.complete()) {
            request.roots().stream()
                    .filter(root -> !plan.deletes(root.guid()))
                    .distinct()
                    .map(Burial::rootOf)
                    .forEach(tx.sparedRoots::add);
        }
    }

    @CanIgnoreReturnValue
    Cascade carryOut(DeleteRequest request, Plan plan, Set<Guid> exempt, boolean last) {
        Node root = request.roots().get(0);
        Stamp stamp = request.moment().stamp();
        Cascade cascade = new Cascade(
                // Commands in the journal name cascades, so an id must not depend on whether a time was believed.
                tx.ids.cascade(stamp.equals(tx.stamp()) ? tx.sentTime : stamp.time(), root),
                plan.complete() ? Cascade.State.DELETED : Cascade.State.HELD,
                request.mode(),
                request.cascade(),
                request.moment(),
                tx.cause.user(),
                tx.cause.source(),
                Burial.rootOf(root),
                0,
                tx.engine.rules().fingerprint(),
                request.replacedBy(),
                appliedAt());
        if (plan.complete()) {
            cascade = bury(cascade, request, plan, last);
        } else {
            log().hold(cascade.id(), request.roots(), exempt);
        }
        if (!plan.complete() || plan.size() > 0) {
            record(cascade);
        }
        return cascade;
    }

    Cascade release(Cascade held) {
        DeleteRequest request = new DeleteRequest(
                live(log().heldRoots(held.id())),
                held.cascade(),
                held.mode(),
                held.moment().fenced().within(tx.moment.bound()),
                null);
        int size =
                Math.min(tx.engine.settings().stepSize(), tx.engine.settings().cascadeLimit());
        Plan plan = new DeletePlanner(tx.engine.rules(), tx.state, log().heldExempt(held.id()))
                .planLeaves(request.roots(), request.cascade(), request.moment(), size);
        if (mergesShells(plan)) {
            return release(held);
        }
        noteSparedRoots(request, plan);
        Cascade cascade =
                bury(held, request, plan, true).in(plan.complete() ? Cascade.State.DELETED : Cascade.State.RELEASING);
        if (plan.complete()) {
            log().endHold(held.id());
        }
        record(cascade);
        return cascade;
    }

    List<Node> live(List<Guid> guids) {
        return guids.stream()
                .map(tx.graph::node)
                .filter(node -> node != null && !node.deleted())
                .toList();
    }

    private Cascade bury(Cascade cascade, DeleteRequest request, Plan plan, boolean last) {
        if (last) {
            tx.makeIrrevocable();
        }
        new Burial(tx, cascade, request, plan).run();
        return cascade.grown(plan.size(), tx.engine.rules().fingerprint(), appliedAt());
    }

    /** The engine reads no clock, so the record's receipt stands for the present. */
    private long appliedAt() {
        return tx.engine.receivedAt() > 0 ? tx.engine.receivedAt() : tx.cause.time();
    }

    private void record(Cascade cascade) {
        log().put(cascade);
        tx.cascades.add(cascade);
    }

    private DeletePlanner planner() {
        return new DeletePlanner(tx.engine.rules(), tx.state);
    }

    private CascadeLog log() {
        return new CascadeLog(tx.state);
    }
}
