package dev.topple.engine;

import dev.topple.graph.GraphState;
import dev.topple.graph.GraphStore;
import dev.topple.graph.Node;
import dev.topple.graph.Stamp;
import dev.topple.graph.TimeBound;
import dev.topple.history.Cascade;
import dev.topple.model.entity.DeleteMode;
import dev.topple.model.entity.Deletion;
import dev.topple.model.entity.Entity;
import dev.topple.model.entity.EntityEvent;
import dev.topple.model.entity.Guid;
import dev.topple.model.hook.HookMessage;
import dev.topple.model.type.Model;
import dev.topple.order.Moment;
import dev.topple.order.Tombstones;
import dev.topple.rules.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One message or command at work: what the engine's parts share, and what a command may ask of them. */
public final class Transaction {
    final Engine engine;
    final Model model;
    final GraphState state;
    final GraphStore graph;
    /** Its time is the one that counts, which differs from {@link #sentTime} if that was not believed. */
    final Cause cause;

    final long sentTime;
    final Moment moment;
    final Tombstones tombstones;
    final Ids ids;
    final Events events;
    final Lookup lookup;
    final Entities entities = new Entities(this);
    final Linker linker = new Linker(this);
    final Renamer renamer = new Renamer(this);
    final Fallout fallout = new Fallout(this);
    final Cascader cascader = new Cascader(this);
    final List<Cascade> cascades = new ArrayList<>();
    final List<Deletion.Root> sparedRoots = new ArrayList<>();
    int ignoredRenames;
    int unknownTargets;
    int shells;
    int lateWrites;
    private boolean irrevocable;

    Transaction(Engine engine, Cause sent, Consumer<EntityEvent> out) {
        this.engine = engine;
        model = engine.rules().model();
        state = engine.state();
        graph = state.graph();
        TimeBound bound = TimeBound.after(engine.receivedAt());
        sentTime = sent.time();
        cause = sent.within(bound, state.clock());
        Stamp stamp = state.clock().tick(cause.time(), cause.origin(), cause.kind() == Moment.Kind.SPOOLED, bound);
        moment = new Moment(stamp, cause.kind()).within(bound);
        tombstones = new Tombstones(state, engine.settings().tombstoneAge(), engine.rules()::parentTypes, moment);
        ids = new Ids(cause);
        events = new Events(cause, ids, out);
        lookup = new Lookup(model, state);
    }

    public Engine engine() {
        return engine;
    }

    public Stamp stamp() {
        return moment.stamp();
    }

    void apply(HookMessage message) {
        if (message instanceof HookMessage.Upsert upsert) {
            new Upsert(this, false).apply(upsert);
        } else if (message instanceof HookMessage.PartialUpdate update) {
            new Upsert(this, false).apply(update);
        } else {
            cascader.delete((HookMessage.Delete) message);
        }
    }

    /** An upsert in which new entities keep their guids. */
    public void importEntities(HookMessage.Upsert upsert) {
        new Upsert(this, true).apply(upsert);
    }

    /** Carries out a plan from {@link Engine#plan}, or holds it. */
    public Cascade delete(Node root, boolean cascade, DeleteMode mode, Plan plan) {
        return cascader.carryOut(new DeleteRequest(List.of(root), cascade, mode, moment, null), plan, Set.of(), true);
    }

    /** Merges the shells that release 0.1.0 left beside a plan's entities. If there were any, the plan must be made again. */
    public boolean mergesShells(Plan plan) {
        return cascader.mergesShells(plan);
    }

    /** Deletes the next bounded part of a held cascade. Returns it as it then stands. */
    public Cascade release(Cascade held) {
        return cascader.release(held);
    }

    /** Emits an event outside a delete. {@code serial} tells it from the transaction's other events for that guid. */
    public void emit(
            EntityEvent.Operation operation, Guid guid, long serial, Entity entity, @Nullable Deletion deletion) {
        events.emit(ids.of(guid, serial), operation, entity, null, deletion);
    }

    /** Gives up the right to refuse, so that long work can stream its events and {@link GraphState#spill} its writes. */
    public void makeIrrevocable() {
        events.settle();
        irrevocable = true;
        events.open();
    }

    boolean isIrrevocable() {
        return irrevocable;
    }

    Outcome finish() {
        makeIrrevocable();
        state.commit();
        return new Outcome(
                events.count(),
                unknownTargets,
                shells,
                lateWrites,
                List.copyOf(cascades),
                cause.time() == sentTime ? 0 : 1,
                ignoredRenames,
                List.copyOf(sparedRoots));
    }
}
