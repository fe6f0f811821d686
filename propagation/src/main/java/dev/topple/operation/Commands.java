package dev.topple.operation;

import dev.topple.engine.Cause;
import dev.topple.engine.Engine;
import dev.topple.engine.Outcome;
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

    /**
     * Runs the step, unless it has been run before.
     *
     * @param next is given the following step, if there is more to do
     * @throws Refusal if the command is bad input. Its result then says so too.
     */
    public Outcome run(Command command, Source source, Consumer<EntityEvent> out, Consumer<Command> next) {
        CommandResult soFar = results.get(command.id());
        if (soFar == null
                ? command.step() != 0
                : (soFar.status() != Status.RUNNING || soFar.steps() != command.step())) {
            return new Outcome(0, 0, 0, 0, List.of());
        }
        Moment.Kind kind = command.action() instanceof Action.Import ? Moment.Kind.SPOOLED : Moment.Kind.COMMANDED;
        Cause cause = new Cause(command.user(), source, command.time(), command.time(), kind);
        try {
            return engine.transact(cause, out, tx -> {
                Job job = new Job(tx, command, soFar);
                try {
                    boolean done = step(command.action(), job);
                    results.put(job.result(done ? Status.DONE : Status.RUNNING, null));
                    if (!done) {
                        tx.makeIrrevocable();
                        next.accept(command.nextStep());
                    }
                } catch (Job.Rejection e) {
                    results.put(job.result(Status.REFUSED, e.getMessage()));
                }
            });
        } catch (Refusal e) {
            engine.transact(
                    cause, out, tx -> results.put(new Job(tx, command, soFar).result(Status.REFUSED, e.detail())));
            throw e;
        }
    }

    /** True once the command is done. */
    private static boolean step(Action action, Job job) {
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
            return Backfilling.importEntities(imported, job);
        } else if (action instanceof Action.Cover cover) {
            return Backfilling.cover(cover, job);
        } else if (action instanceof Action.Reconcile reconcile) {
            return Backfilling.reconcile(reconcile, job);
        } else if (action instanceof Action.ClearAlerts) {
            return Backfilling.clearAlerts(job);
        } else if (action instanceof Action.Checkpoint) {
            return true;
        }
        throw new IllegalArgumentException("Not an operation on the graph: " + action.name());
    }
}
