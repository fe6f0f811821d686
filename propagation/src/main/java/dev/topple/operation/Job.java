package dev.topple.operation;

import com.google.common.base.Ascii;
import dev.topple.engine.Transaction;
import dev.topple.graph.GraphState;
import dev.topple.history.Cascade;
import dev.topple.history.CascadeLog;
import dev.topple.model.command.Command;
import dev.topple.model.entity.Guid;
import dev.topple.operation.CommandResult.Cursor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One step of a command at work: its budget, and the result that it adds to. */
final class Job {
    private static final int MAX_NOTES = 200;
    private static final int MAX_NOTE_LENGTH = 500;

    /** The command cannot be done as things stand. Its caller is told why; it is no dead letter. */
    static final class Rejection extends RuntimeException {
        Rejection(String message) {
            super(message, null, false, false);
        }
    }

    final Transaction tx;
    final GraphState state;
    final CascadeLog log;
    final Command command;
    Cursor cursor;

    @Nullable
    Guid cascade;

    private final Map<String, Long> counts;
    private final List<String> notes;
    private int budget;

    Job(Transaction tx, Command command, @Nullable CommandResult soFar) {
        this.tx = tx;
        this.command = command;
        state = tx.engine().state();
        log = new CascadeLog(state);
        cursor = soFar == null ? Cursor.START : soFar.cursor();
        cascade = soFar == null ? null : soFar.cascade();
        counts = new TreeMap<>(soFar == null ? Map.of() : soFar.counts());
        notes = new ArrayList<>(soFar == null ? List.of() : soFar.notes());
        budget = tx.engine().settings().stepSize();
    }

    /** Takes one unit of work from the budget. False once it is spent. */
    boolean proceeds() {
        state.spill();
        return budget-- > 0;
    }

    void count(String name, long more) {
        counts.merge(name, more, Long::sum);
    }

    void note(String countName, String note) {
        count(countName, 1);
        if (notes.size() < MAX_NOTES) {
            notes.add(Ascii.truncate(note, MAX_NOTE_LENGTH, "..."));
        }
    }

    /** The cascade, which must be in one of these states. */
    Cascade cascadeIn(Guid id, Cascade.State... states) {
        Cascade found = log.get(id);
        if (found == null) {
            throw new Rejection("there is no cascade " + id + ".");
        }
        if (!List.of(states).contains(found.state())) {
            throw new Rejection("the cascade " + id + " is " + found.state().inWords() + ".");
        }
        cascade = id;
        return found;
    }

    CommandResult result(CommandResult.Status status, @Nullable String refusal) {
        return new CommandResult(
                command.id(),
                command.action().name(),
                status,
                command.step() + 1,
                counts,
                notes,
                refusal,
                cascade,
                cursor);
    }
}
