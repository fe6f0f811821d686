package dev.topple.recovery;

import static java.util.Objects.requireNonNull;

import dev.topple.engine.Engine;
import dev.topple.graph.Node;
import dev.topple.kafka.ClusterException;
import dev.topple.kafka.ClusterHistory;
import dev.topple.kafka.JournalEntry;
import dev.topple.kafka.Skips;
import dev.topple.model.command.Action;
import dev.topple.model.command.Command;
import dev.topple.model.entity.EntityEvent.Operation;
import dev.topple.model.entity.Guid;
import dev.topple.model.entity.Source;
import dev.topple.model.wire.Printable;
import dev.topple.operation.CommandResults;
import dev.topple.operation.GuidChange;
import dev.topple.pipeline.Output;
import dev.topple.pipeline.Pipeline;
import dev.topple.pipeline.Positions;
import dev.topple.recovery.RebuildState.Phase;
import dev.topple.storage.DamagedStateException;
import dev.topple.storage.Rows;
import dev.topple.storage.Space;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds an estate's graph again from its journal, within the estate's own task. It goes through the phases of {@link
 * RebuildState} in slices, each of them a transaction, so a crash costs at most one phase and a correction is emitted once.
 *
 * <p>Suppose that a damaged graph missed the drop of {@code d.t}. The old graph and the output topic both say that
 * consumers hold {@code d.t}. The replay deletes it in silence, and the comparison then emits that one delete.
 */
public final class Rebuild implements AutoCloseable {
    private static final int GUIDS_PER_COMMAND = 5000;
    private static final int KEYS_PER_READ = 1000;

    /** What a rebuild needs of the task that it runs in. */
    public interface Task {
        /** On the graph as it is open now. */
        Engine engine();

        Pipeline pipeline(Output out);

        void apply(JournalEntry entry, Pipeline pipeline);

        Skips skips();

        /** Takes the corrections. */
        Output output();
    }

    private final EstateLog estate;
    private final BookmarkedGraph graph;
    private final Task task;
    private @Nullable Work work;

    /** Whether the silent replay has been taken further once already. */
    private boolean isExtended;

    /** Goes on with the rebuild that the graph's bookmark has. */
    public Rebuild(EstateLog estate, BookmarkedGraph graph, Task task) {
        this.estate = estate;
        this.graph = graph;
        this.task = task;
        // By the last phase every correction is out, and the notes are partly gone.
        if (!state().rules().equals(estate.rules()) && state().phase() != Phase.ERASE_NOTES) {
            requireLeaveToChangeRules();
            // What was replayed under other rules is worth nothing, but the notes still hold.
            Phase phase = Collections.min(List.of(state().phase(), Phase.ERASE_OLD_GRAPH));
            graph.rebuild(state().under(estate.rules()).in(phase));
        }
    }

    /** An operator agreed to the result of the former rules, and only a replay under those stands in for expired events. */
    private void requireLeaveToChangeRules() {
        if ((state().command() != null || state().assumeToldBefore() > 0)
                && !ClusterHistory.of(estate.cluster()).hasConsent()) {
            throw new ClusterException("Cannot finish rebuilding the estate '" + estate.name()
                    + "': the rebuild began under other rules. Start with the former rules, or run "
                    + RebuildPlanner.CONSENT_COMMAND + " and start again.");
        }
    }

    /**
     * Begins a rebuild that an operator has asked for. If it cannot be done, the command is refused and the estate goes on.
     *
     * @return whether it has begun
     */
    public static boolean begin(EstateLog estate, BookmarkedGraph graph, Guid command) {
        try {
            graph.rebuild(new RebuildPlanner(estate).plan(graph.next(), true, command));
            return true;
        } catch (ClusterException e) {
            report(
                    graph,
                    command,
                    Map.of(),
                    String.valueOf(e.getMessage()).replaceFirst("^Cannot rebuild [^:]*: ", ""));
            return false;
        }
    }

    /** Does the next slice. Returns the counts of the corrections once it is done. */
    public Optional<Map<String, Long>> proceed(BooleanSupplier mayGoOn) {
        if (work == null && !mayStart(state().phase())) {
            return Optional.empty();
        }
        Work current = work != null ? work : start(state().phase());
        work = current;
        if (!current.proceed(mayGoOn)) {
            return Optional.empty();
        }
        close();
        RebuildState state = state();
        if (state.phase() != Phase.ERASE_NOTES) {
            graph.rebuild(after(state, current));
            return Optional.empty();
        }
        if (state.command() != null) {
            report(graph, state.command(), state.counts(), null);
        }
        graph.rebuild(null);
        return Optional.of(state.counts());
    }

    /** The last events before an operator's command must have been committed, or the reading would end without them. */
    private boolean mayStart(Phase phase) {
        return phase != Phase.READ_EVENTS
                || state().command() == null
                || isExtended
                || estate.offsets().committed().getOrDefault(estate.journal(), 0L) >= state().silentUntil();
    }

    private Work start(Phase phase) {
        Announced announced = new Announced(graph.notes());
        return switch (phase) {
            case PREPARE -> erase(key -> Rows.isIn(Space.ANNOUNCED, key));
            case READ_OLD_GRAPH -> readOldGraph(announced);
            case ERASE_OLD_GRAPH -> erase(key -> !Rows.isIn(Space.ANNOUNCED, key) && !Bookmark.isKey(key));
            case REPLAY -> new SilentReplay(estate, graph, state(), announced, task);
            case READ_EVENTS -> new EventReading(estate, announced);
            case KEEP_GUIDS -> keepGuids(announced);
            case EMIT_DELETES -> emitDeletes(announced);
            case EMIT_WRITES -> emitWrites(announced);
            case ERASE_NOTES -> eraseNotes();
        };
    }

    private RebuildState after(RebuildState state, Work done) {
        if (state.phase() == Phase.PREPARE) {
            graph.reopen(0);
        } else if (state.phase() == Phase.ERASE_OLD_GRAPH) {
            graph.reopen(Bookmark.checksumOf(graph.store()));
            graph.appliedUpTo(0);
        } else if (done instanceof EventReading events && events.isAheadOf(new Positions(graph.state()))) {
            // The group's offset was moved back. Correcting consumers now would take them back too.
            long end = estate.offsets().end(estate.journal());
            if (!isExtended && end > state.silentUntil()) {
                isExtended = true;
                return state.silentUntil(end).in(Phase.REPLAY);
            }
        }
        return state.in(state.phase().next());
    }

    /** Removes records without reading them, since they may be damaged. */
    private Work erase(Predicate<byte[]> chosen) {
        Iterator<List<byte[]>> batches = Stream.iterate(
                        graph.store().keysFrom(new byte[1], KEYS_PER_READ),
                        keys -> !keys.isEmpty(),
                        keys -> graph.store().keysFrom(Rows.after(keys.get(keys.size() - 1)), KEYS_PER_READ))
                .iterator();
        return Work.forEach(
                batches,
                keys -> keys.stream()
                        .filter(chosen)
                        .forEach(key -> graph.store().put(key, null)));
    }

    private Work readOldGraph(Announced announced) {
        // Where the replay is trusted to show the past, a graph that failed its proof could only mislead.
        if (state().assumeToldBefore() > 0) {
            return mayGoOn -> true;
        }
        try {
            return Work.forEach(new ReadableNodes(graph.state()), corrections(announced)::assumeTold);
        } catch (DamagedStateException e) {
            return mayGoOn -> true;
        }
    }

    /** It also learns what would be deleted, and stops before the first delete if that is in doubt. */
    private Work keepGuids(Announced announced) {
        ClusterHistory history = ClusterHistory.of(estate.cluster());
        boolean exact = history.hasOnlyRules(estate.rules());
        boolean mayDelete = exact || state().command() != null || history.hasConsent();
        Corrections corrections = corrections(announced);
        Map<Guid, Guid> changed = new LinkedHashMap<>();
        Work each = Work.forEach(announced.all(), told -> {
            if (!corrections.isGone(told)) {
                return;
            }
            // An exact replay gives the service's own guids, so there another guid is another entity.
            Node same = exact ? null : corrections.underAnotherGuid(told);
            if (same != null) {
                GuidChange.apply(graph.state(), same, told.guid());
                graph.state().commit();
                changed.put(same.guid(), told.guid());
                count("keptGuids");
            } else if (!mayDelete) {
                throw deletesInDoubt(told);
            }
        });
        return mayGoOn -> {
            boolean done = each.proceed(() -> changed.size() < GUIDS_PER_COMMAND && mayGoOn.getAsBoolean());
            if (!changed.isEmpty()) {
                task.output()
                        .nextStep(Command.of("topple", System.currentTimeMillis(), new Action.ChangeGuids(changed)));
                changed.clear();
            }
            return done;
        };
    }

    private ClusterException deletesInDoubt(Announced.Entry first) {
        return new ClusterException(
                "Cannot finish rebuilding the estate '" + estate.name() + "': it would emit deletes, first of "
                        + first.typeName() + " " + Printable.of(first.name())
                        + ", and the journal was not always applied under the present"
                        + " release and rules. Start with the former rules, or run " + RebuildPlanner.CONSENT_COMMAND
                        + " and start again.");
    }

    private Work emitDeletes(Announced announced) {
        Corrections corrections = corrections(announced);
        return Work.forEach(announced.all(), told -> {
            if (corrections.isGone(told)) {
                corrections.delete(told, task.output());
                count("deleted");
            }
        });
    }

    private Work emitWrites(Announced announced) {
        Corrections corrections = corrections(announced);
        return Work.forEach(
                graph.state().graph().nodes(null),
                node -> corrections
                        .write(node, task.output())
                        .ifPresent(operation -> count(operation == Operation.ENTITY_CREATE ? "created" : "updated")));
    }

    private Work eraseNotes() {
        Rows notes = graph.notes();
        byte[] space = Space.ANNOUNCED.group();
        return Work.forEach(notes.groups(space, space), group -> {
            notes.removeAll(group, Rows.ALL);
            notes.commit();
        });
    }

    private Corrections corrections(Announced announced) {
        return new Corrections(
                task.engine(),
                announced,
                new Source(estate.journal().topic(), estate.partition(), state().silentUntil()));
    }

    private void count(String correction) {
        graph.rebuild(state().counting(correction));
    }

    private RebuildState state() {
        return requireNonNull(graph.rebuild());
    }

    private static void report(
            BookmarkedGraph graph, Guid command, Map<String, Long> counts, @Nullable String refusal) {
        new CommandResults(graph.state()).report(command, counts, refusal);
        graph.state().commit();
    }

    @Override
    public void close() {
        if (work != null) {
            work.close();
            work = null;
        }
    }
}
