package dev.topple.operation;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterators;
import com.google.common.collect.Streams;
import dev.topple.engine.Engine;
import dev.topple.graph.GraphState;
import dev.topple.graph.NameEntry;
import dev.topple.graph.NameIndex;
import dev.topple.graph.Node;
import dev.topple.history.CascadeLog;
import dev.topple.history.LinkedShells;
import dev.topple.model.command.Action;
import dev.topple.model.entity.Guid;
import dev.topple.order.Tombstones;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Keeps the state bounded: it forgets names that hold only a long-expired tombstone, shells that nothing links
 * to any more, and the results of old commands.
 *
 * <p>Looking for them changes nothing, so the service may do it whenever it likes. Forgetting them is a command, so
 * that a replay does it at the same place: how often a name has been held goes into the guid of its next holder.
 */
public final class Tidying {
    /** Long enough for any caller to learn the outcome. */
    static final Duration RESULT_AGE = Duration.ofDays(7);

    /** Keeps a command within one record, even if every character must be escaped. */
    private static final int MAX_CHARACTERS = 100_000;

    private final Engine engine;
    private final GraphState state;
    private final CommandResults results;
    private Iterator<NameIndex.Listing> names = Collections.emptyIterator();
    private Iterator<Guid> commands = Collections.emptyIterator();

    public Tidying(Engine engine) {
        this.engine = engine;
        state = engine.state();
        results = new CommandResults(state);
    }

    /** Looks at the next {@code count} names and results, and starts over after the last. Empty if all are still needed. */
    public Optional<Action.Tidy> look(long now, int count) {
        names = names.hasNext() ? names : state.names().all();
        commands = commands.hasNext() ? commands : results.ids();
        List<Action.Tidy.Name> spent = new ArrayList<>();
        Supplier<Set<Guid>> heldRoots = heldRoots();
        for (int left = count, characters = 0; left > 0 && characters < MAX_CHARACTERS && names.hasNext(); left--) {
            NameIndex.Listing listing = names.next();
            NameEntry entry = state.names().entry(listing);
            String name =
                    isSpent(entry, now) || isUnusedShell(listing.typeName(), entry, heldRoots) ? listing.name() : null;
            if (name != null) {
                spent.add(new Action.Tidy.Name(listing.typeName(), name));
                characters += listing.typeName().length() + name.length();
            }
        }
        List<Guid> old = Streams.stream(Iterators.limit(commands, count))
                .filter(id -> isOld(id, now))
                .toList();
        return spent.isEmpty() && old.isEmpty() ? Optional.empty() : Optional.of(new Action.Tidy(spent, old));
    }

    /** Each is judged again, since messages may have come after the look. */
    public void forget(Action.Tidy tidy, long now) {
        Supplier<Set<Guid>> heldRoots = heldRoots();
        Supplier<Boolean> caughtUp = Suppliers.memoize(new LinkedShells(state)::catchUp);
        for (Action.Tidy.Name name : tidy.names()) {
            NameEntry entry = state.names().get(name.typeName(), name.name());
            // Catching up may show that a restore needs the shell after all.
            if (isUnusedShell(name.typeName(), entry, heldRoots)
                    && caughtUp.get()
                    && isUnusedShell(name.typeName(), entry, heldRoots)) {
                state.graph().remove(requireNonNull(entry.holder()));
                entry = entry.freed();
                state.names().put(name.typeName(), name.name(), entry);
            }
            if (isSpent(entry, now)) {
                state.names().remove(name.typeName(), name.name());
            }
        }
        for (Guid id : tidy.results()) {
            if (isOld(id, now) && results.timeOf(id) == 0) {
                // Its age is not known, so it counts from now.
                results.put(requireNonNull(results.get(id)), now);
            } else if (isOld(id, now)) {
                results.remove(id);
            }
        }
        state.commit();
    }

    private boolean isSpent(NameEntry entry, long now) {
        return Tombstones.isSpent(entry, state.clock(), engine.settings().tombstoneAge(), now);
    }

    /** No event has told of a shell, so none tells that it is gone. */
    private boolean isUnusedShell(String typeName, NameEntry entry, Supplier<Set<Guid>> heldRoots) {
        Node node = entry.holder() == null ? null : state.graph().node(entry.holder());
        return node != null
                && node.shell()
                && node.typeName().equals(typeName)
                && !state.graph().links(node.guid()).hasNext()
                && !new LinkedShells(state).contains(node.guid())
                && !heldRoots.get().contains(node.guid());
    }

    private Supplier<Set<Guid>> heldRoots() {
        CascadeLog log = new CascadeLog(state);
        return Suppliers.memoize(() -> log.held().stream()
                .flatMap(held -> log.heldRoots(held.id()).stream())
                .collect(toSet()));
    }

    private boolean isOld(Guid id, long now) {
        CommandResult result = results.get(id);
        return result != null
                && result.status() != CommandResult.Status.RUNNING
                && results.timeOf(id) < now - RESULT_AGE.toMillis();
    }
}
