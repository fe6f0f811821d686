package dev.topple.operation;

import dev.topple.engine.Cause;
import dev.topple.engine.Engine;
import dev.topple.engine.Outcome;
import dev.topple.graph.TimeBound;
import dev.topple.model.command.Action;
import dev.topple.model.command.Command;
import dev.topple.model.entity.EntityEvent;
import dev.topple.model.entity.Source;
import dev.topple.model.hook.Refusal;
import dev.topple.operation.CommandResult.Status;
import dev.topple.order.Moment;
import java.util.List;
import java.util.function.Consumer;

/** Runs one step of a command, and stores how it went. */
public final class Commands {
    private final Engine engine;
    private final CommandResults results;

    public Commands(Engine engine) {
        this.engine = engine;
        this.results = new CommandResults(engine.state());
    }

    /** Runs a step that is only being tried, on a graph whose changes will be thrown away. */
    public Outcome run(Command command, Source source, Consumer<EntityEvent> out, Consumer<Command> next) {
        return run(command, source, 0, out, next);
    }

    /**
     * Runs the step, unless it has been run before.
     *
     * @param receivedAt when the step entered the journal
     * @param next is given the following step, if there is more to do
     * @throws Refusal if the command is bad input. The caller should then {@link #refuse} it.
     */
    public Outcome run(
            Command command, Source source, long receivedAt, Consumer<EntityEvent> out, Consumer<Command> next) {
        if (!isDue(command)) {
            return new Outcome(0, 0, 0, 0, List.of());
        }
        CommandResult soFar = results.get(command.id());
        Action action = command.action();
        // What comes from a backfill speaks for the time of its read, and so undoes nothing newer.
        boolean spooled =
                action instanceof Action.Import || action instanceof Action.Backfill || action instanceof Action.Prune;
        Cause cause = new Cause(
                command.user(),
                source,
                command.time(),
                command.time(),
                spooled ? Moment.Kind.SPOOLED : Moment.Kind.COMMANDED);
        Engine acting = action instanceof Action.Import
                ? Backfilling.heedingOldTombstones(engine).forRecordReceivedAt(receivedAt)
                : engine;
        return acting.transact(cause, out, tx -> {
            Job job = new Job(tx, command, soFar);
            try {
                boolean done = step(action, job, TimeBound.after(receivedAt));
                results.put(job.result(done ? Status.DONE : Status.RUNNING, null), receivedAt);
                if (!done) {
                    tx.makeIrrevocable();
                    next.accept(command.nextStep());
                }
            } catch (Job.Rejection e) {
                results.put(job.result(Status.REFUSED, e.getMessage()), receivedAt);
            }
        });
    }

    /** False for a step that has been run before, or that comes out of turn. */
    public boolean isDue(Command command) {
        CommandResult soFar = results.get(command.id());
        return soFar == null
                ? command.step() == 0
                : soFar.status() == Status.RUNNING && soFar.steps() == command.step();
    }

    /** Ends a command whose step became a dead letter, so that its caller does not wait for ever. */
    public void refuse(Command command, Source source, long receivedAt, String why) {
        if (isDue(command)) {
            engine.transact(
                    new Cause(command.user(), source, 0, 0, Moment.Kind.COMMANDED),
                    event -> {},
                    tx -> results.put(
                            new Job(tx, command, results.get(command.id())).result(Status.REFUSED, why), receivedAt));
        }
    }

    /** True once the command is done. */
    private static boolean step(Action action, Job job, TimeBound bound) {
        if (action instanceof Action.Delete delete) {
            return Deleting.delete(delete, job);
        } else if (action instanceof Action.Release release) {
            return Deleting.release(release, job);
        } else if (action instanceof Action.Discard discard) {
            return Deleting.discard(discard, job);
        } else if (action instanceof Action.Restore restore) {
            return new Restoring(job).restore(restore);
        } else if (action instanceof Action.RestoreUnder under) {
            return new RestoringUnder(job, under).step();
        } else if (action instanceof Action.Purge purge) {
            return Purging.purge(purge, job);
        } else if (action instanceof Action.PurgeBefore purge) {
            return Purging.purgeBefore(purge, job);
        } else if (action instanceof Action.Republish) {
            return Republishing.entities(job);
        } else if (action instanceof Action.RepublishDeletes deletes) {
            return Republishing.deletes(deletes, job);
        } else if (action instanceof Action.Import imported) {
            return Backfilling.importEntities(imported, job, bound);
        } else if (action instanceof Action.Backfill backfill) {
            return Backfilling.upsert(backfill, job);
        } else if (action instanceof Action.Prune prune) {
            return Backfilling.prune(prune, job, bound);
        } else if (action instanceof Action.MakeUp makeUp) {
            return new Losses(job.state).makeUp(makeUp, job);
        } else if (action instanceof Action.Cover cover) {
            return Backfilling.cover(cover, job);
        } else if (action instanceof Action.Reconcile reconcile) {
            return Backfilling.reconcile(reconcile, job);
        } else if (action instanceof Action.ClearAlerts) {
            return Backfilling.clearAlerts(job);
        } else if (action instanceof Action.ChangeGuids change) {
            return GuidChange.run(change, job);
        } else if (action instanceof Action.Checkpoint || action instanceof Action.Rebuild) {
            return true;
        }
        throw new IllegalArgumentException("Not an operation on the graph: " + action.name());
    }
}
