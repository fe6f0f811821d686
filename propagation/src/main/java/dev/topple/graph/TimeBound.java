package dev.topple.graph;

import com.google.common.math.LongMath;
import dev.topple.model.hook.Refusal;
import java.time.Duration;
import java.time.Instant;

/**
 * The latest time that is believed while one record is applied: an hour past its receipt. A later time comes from a
 * wrong clock, whether the record states it or the graph has it stored.
 */
public record TimeBound(long latest) {
    /** For a record whose time of receipt is not known. */
    public static final TimeBound NONE = new TimeBound(Long.MAX_VALUE);

    /** Far more than the skew between machines that keep time. */
    private static final Duration TOLERANCE = Duration.ofHours(1);

    /** The bound of a record that was received at this time, in epoch milliseconds. 0 means that it is not known. */
    public static TimeBound after(long receivedAt) {
        return receivedAt <= 0 ? NONE : new TimeBound(LongMath.saturatedAdd(receivedAt, TOLERANCE.toMillis()));
    }

    public boolean admits(long time) {
        return time <= latest;
    }

    /** The dead letter for a time that is not admitted, and that nothing can stand in for. */
    public Refusal refusal(long time) {
        return new Refusal(
                Refusal.Reason.FUTURE_TIME,
                "",
                "The record's time, " + Instant.ofEpochMilli(time) + ", is more than an hour past its receipt at "
                        + Instant.ofEpochMilli(latest).minus(TOLERANCE)
                        + ", so it cannot be put in order. Correct the sender's clock, and send it again.");
    }
}
