package dev.topple.model.hook;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import org.jspecify.annotations.Nullable;

/** Input that cannot be applied. It becomes a dead letter; a fault of the store or the broker never does. */
public final class Refusal extends RuntimeException {
    private static final int MAX_DETAIL = 2000;

    /** The countable cause. */
    public enum Reason {
        MALFORMED_JSON,
        MALFORMED_MESSAGE,
        UNSUPPORTED_VERSION,
        UNSUPPORTED_MESSAGE_TYPE,
        BAD_ENCODING,
        INCOMPLETE_SPLIT,
        TOO_LARGE,

        TOO_LARGE_FOR_HEAP,
        TOO_OLD,
        FUTURE_TIME,
        SKIPPED,
        UNKNOWN_TYPE,
        INVALID_ATTRIBUTE,
        MISSING_ATTRIBUTE,
        BAD_REFERENCE,
        PROCESSOR_FAILED,
        INTERNAL_ERROR;

        /** Whether code has failed on the message, which a later release or plugin may not. */
        public boolean isBug() {
            return this == PROCESSOR_FAILED || this == INTERNAL_ERROR;
        }

        /** False where another heap or other code may take the message. The service notes those, so that a replay agrees. */
        public boolean isRepeatable() {
            return this != TOO_LARGE_FOR_HEAP && !isBug();
        }
    }

    private final Reason reason;
    private final String place;
    private final String problem;

    /** @param place the path within the message, or empty */
    public Refusal(Reason reason, String place, String problem) {
        this(reason, place, problem, null);
    }

    public Refusal(Reason reason, String place, String problem, @Nullable Throwable cause) {
        super(
                Ascii.truncate(
                        place.isEmpty()
                                ? problem
                                : "At " + Ascii.truncate(place, MAX_DETAIL / 4, "...") + ": " + problem,
                        MAX_DETAIL,
                        "..."),
                cause,
                false,
                false);
        this.reason = reason;
        this.place = place;
        this.problem = problem;
    }

    /** A bug that this input set off. The cause is kept, so that its stack trace reaches the dead letter. */
    public static Refusal ofBug(Throwable bug) {
        return new Refusal(Reason.INTERNAL_ERROR, "", "Topple failed on this message, which is a bug: " + bug, bug);
    }

    public Reason reason() {
        return reason;
    }

    public String detail() {
        return requireNonNull(getMessage());
    }

    /** The same refusal, seen from one level further out. Paths are built this way so that good input pays nothing. */
    public Refusal within(String outer) {
        String separator = place.isEmpty() || place.startsWith("[") ? "" : ".";
        return new Refusal(reason, outer + separator + place, problem, getCause());
    }
}
