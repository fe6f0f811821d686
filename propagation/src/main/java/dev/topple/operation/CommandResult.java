package dev.topple.operation;

import dev.topple.model.entity.Guid;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How far a command has come.
 *
 * @param steps how many have been done
 * @param counts such as {@code restored} and {@code skipped}
 * @param notes on the first things that were skipped
 * @param refusal why it was refused
 * @param cascade the cascade that it made or is working on
 */
public record CommandResult(
        Guid id,
        String action,
        Status status,
        int steps,
        Map<String, Long> counts,
        List<String> notes,
        @Nullable String refusal,
        @Nullable Guid cascade,
        Cursor cursor) {
    /** These names are part of the stored format. */
    public enum Status {
        RUNNING,
        DONE,
        REFUSED
    }

    /** Where the next step goes on. Each operation gives it a meaning of its own. */
    public record Cursor(int phase, @Nullable Guid guid, int position) {
        static final Cursor START = new Cursor(0, null, 0);
    }
}
