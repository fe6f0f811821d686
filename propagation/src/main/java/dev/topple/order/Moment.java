package dev.topple.order;

import dev.topple.graph.Stamp;
import dev.topple.graph.TimeBound;
import dev.topple.graph.Tombstone;
import org.jspecify.annotations.Nullable;

/**
 * The place of a message in time, and what it is late for.
 *
 * @param fence it is late for all that was written after this sequence number: a held cascade's own, and else none
 * @param bound it is never late for a stored time beyond this
 */
public record Moment(Stamp stamp, Kind kind, long fence, TimeBound bound) {
    /** How far the log's order speaks for a message. */
    public enum Kind {
        /** It comes after all that its partition has brought, whatever the clocks say. */
        LOGGED,
        /** It was held back on its way, so only its time counts. */
        SPOOLED,
        /** An operator means the graph as it stands. Never late. */
        COMMANDED
    }

    public Moment(Stamp stamp, Kind kind) {
        this(stamp, kind, Long.MAX_VALUE, TimeBound.NONE);
    }

    /** The same moment, under the bound of the record that is being applied. */
    public Moment within(TimeBound current) {
        return new Moment(stamp, kind, fence, current);
    }

    /** A late write changes nothing. A message with no time cannot be late. */
    public boolean isLateFor(Stamp written) {
        return isOlderThan(written) && (kind == Kind.SPOOLED || !stamp.origin().equals(written.origin()));
    }

    /** A delete spares what it is late for, and between partitions it also loses a tie. */
    public boolean spares(Stamp written) {
        return isLateFor(written)
                || written.sequence() > fence
                || (hasTime()
                        && stamp.time() == written.time()
                        && !stamp.origin().equals(written.origin()));
    }

    /** Whether a link of this moment meant the entity that left the tombstone, and not the name's next holder. */
    public boolean linksBefore(Tombstone tombstone, boolean nameIsFree) {
        return nameIsFree ? isOlderThan(tombstone.stamp()) : isLateFor(tombstone.stamp());
    }

    /** A tombstone is never newer than a write that was applied after it. */
    public Tombstone writeOver(Tombstone tombstone) {
        if (stamp.time() >= tombstone.stamp().time()) {
            return tombstone;
        }
        return tombstone.stamped(stamp).after(tombstone.earlier() == null ? null : writeOver(tombstone.earlier()));
    }

    /** Puts this moment's tombstone in its place among those that a name has, the latest first. */
    public Tombstone place(@Nullable Tombstone old, Tombstone own) {
        if (old == null) {
            return own;
        }
        return isLateFor(old.stamp()) ? old.after(place(old.earlier(), own)) : own.after(writeOver(old));
    }

    /** The moment of the delete or rename that left a tombstone, come again for what it missed. */
    public Moment asOf(Tombstone tombstone) {
        return new Moment(
                        new Stamp(tombstone.stamp().time(), tombstone.stamp().origin(), stamp.sequence()), Kind.SPOOLED)
                .within(bound);
    }

    /** The same moment, for a change that no clock can hold back. */
    public Moment unconditional() {
        return new Moment(stamp, Kind.COMMANDED).within(bound);
    }

    /** The same moment, for a cascade that was held: it spares all that has been written since. */
    public Moment fenced() {
        return new Moment(stamp, kind, stamp.sequence(), bound);
    }

    /** Which of two writes came later. */
    public boolean isAfter(Stamp one, Stamp other) {
        return (one.origin().equals(other.origin())
                        || one.time() == other.time()
                        || !bound.admits(Math.max(one.time(), other.time())))
                ? one.sequence() > other.sequence()
                : one.time() > other.time();
    }

    private boolean isOlderThan(Stamp written) {
        return hasTime() && stamp.time() < written.time() && bound.admits(written.time());
    }

    private boolean hasTime() {
        return stamp.time() > 0 && kind != Kind.COMMANDED;
    }
}
