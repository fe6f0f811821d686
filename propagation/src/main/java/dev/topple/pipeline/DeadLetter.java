package dev.topple.pipeline;

import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import dev.topple.model.hook.Refusal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record that was refused, and why.
 *
 * @param stackTrace set if the cause was a bug, in Topple or in a delete processor
 * @param otherParts if the record completed a split message, the rest of it. Readable only while this is being handled.
 */
public record DeadLetter(
        Input record,
        Refusal.Reason reason,
        String detail,
        @Nullable String stackTrace,
        Iterable<Input> otherParts) {
    /** It travels in a header, for which the dead-letter topic has only so much room. */
    private static final int MAX_STACK_TRACE = 12_000;

    public DeadLetter(Input record, Refusal refusal) {
        this(record, refusal, List.of());
    }

    DeadLetter(Input record, Refusal refusal, Iterable<Input> otherParts) {
        this(record, refusal.reason(), refusal.detail(), stackTraceOf(refusal), otherParts);
    }

    private static @Nullable String stackTraceOf(Refusal refusal) {
        Throwable bug = refusal.getCause();
        return bug != null && refusal.reason().isBug()
                ? Ascii.truncate(Throwables.getStackTraceAsString(bug), MAX_STACK_TRACE, "...")
                : null;
    }
}
