package dev.topple.operation;

import static java.util.Objects.requireNonNullElse;

import dev.topple.engine.Engine;
import dev.topple.graph.Node;
import dev.topple.history.Cascade;
import dev.topple.history.Cascade.State;
import dev.topple.model.command.Action;
import dev.topple.rules.Plan;

/** An operator's delete, and the two ends that a held cascade can come to. */
final class Deleting {
    private Deleting() {}

    static boolean delete(Action.Delete delete, Job job) {
        Engine engine = job.tx.engine();
        Node root = engine.find(delete.target());
        if (root == null) {
            throw new Job.Rejection("no live entity has that name or guid.");
        }
        Plan plan = engine.plan(root, delete.cascade());
        if (job.tx.mergesShells(plan)) {
            return delete(delete, job);
        }
        if (delete.plan() != null && !delete.plan().equals(plan.fingerprint())) {
            throw new Job.Rejection("the plan has changed since it was shown. Look at it again.");
        }
        Cascade cascade = job.tx.delete(
                root,
                delete.cascade(),
                requireNonNullElse(delete.mode(), engine.settings().deleteMode()),
                plan);
        job.cascade = cascade.id();
        job.count(plan.complete() ? "deleted" : "held", plan.complete() ? cascade.size() : 1);
        return true;
    }

    static boolean release(Action.Release release, Job job) {
        Cascade before = job.cascadeIn(release.cascade(), State.HELD, State.RELEASING);
        Cascade after = job.tx.release(before);
        job.count("deleted", after.size() - before.size());
        return after.state() == State.DELETED;
    }

    /** What a release has deleted so far stays deleted, and can be restored. */
    static boolean discard(Action.Discard discard, Job job) {
        Cascade held = job.cascadeIn(discard.cascade(), State.HELD, State.RELEASING);
        job.log.put(held.in(held.size() == 0 ? State.DISCARDED : State.DELETED));
        job.log.endHold(held.id());
        return true;
    }
}
