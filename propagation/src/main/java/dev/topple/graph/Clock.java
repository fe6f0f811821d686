package dev.topple.graph;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Streams;
import dev.topple.storage.Decoder;
import dev.topple.storage.Encoder;
import dev.topple.storage.Rows;
import dev.topple.storage.Space;

/**
 * Event time, as far as the graph has seen it.
 *
 * <pre>
 * ""      messages taken | time of the newest tombstone
 * origin  the time of its last message
 * </pre>
 */
public final class Clock {
    private final Rows rows;
    private final byte[] group = Space.CLOCK.group();

    Clock(Rows rows) {
        this.rows = rows;
    }

    /** Counts a message. A partition's time follows its log, back too, so one wrong clock does no lasting harm. */
    public Stamp tick(long time, String origin, boolean spooled, TimeBound bound) {
        Stamp stamp = new Stamp(time, origin, sequence() + 1);
        putTotals(stamp.sequence(), newestTombstone());
        if (time > 0 && (!spooled || time > timeOf(origin, bound))) {
            rows.put(group, origin.getBytes(UTF_8), new Encoder(8).number(time).done());
        }
        return stamp;
    }

    /** Rises with every message and command, so a reader that sees it unchanged has read one state. */
    public long sequence() {
        return totals().number();
    }

    public long newestTombstone() {
        Decoder totals = totals();
        totals.number();
        return totals.number();
    }

    public void sawTombstone(long time) {
        putTotals(sequence(), Math.max(time, newestTombstone()));
    }

    /** The time of the partition's last message, or 0 if it has none or that is beyond the bound. */
    public long timeOf(String origin, TimeBound bound) {
        byte[] value = rows.get(group, origin.getBytes(UTF_8));
        return value == null ? 0 : plausibleTime(value, bound);
    }

    /** The time of the partition that is furthest on. */
    public long latestTime(TimeBound bound) {
        return Streams.stream(rows.scan(group, Rows.ALL, Rows.after(Rows.ALL)))
                .mapToLong(row -> plausibleTime(row.value(), bound))
                .max()
                .orElse(0);
    }

    private static long plausibleTime(byte[] value, TimeBound bound) {
        long time = new Decoder(value).number();
        return bound.admits(time) ? time : 0;
    }

    private Decoder totals() {
        return new Decoder(requireNonNullElse(rows.get(group, Rows.ALL), new byte[2]));
    }

    private void putTotals(long sequence, long newestTombstone) {
        rows.put(
                group,
                Rows.ALL,
                new Encoder(16).number(sequence).number(newestTombstone).done());
    }
}
