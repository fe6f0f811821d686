package dev.topple.http;

import dev.topple.api.ApiException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One request's place in the {@link ReadBudget}, which it keeps until its answer is written. A read says what it needs
 * before it holds it, and may then have to wait, or be refused with status 503. Not for several threads.
 *
 * <p>Most reads are small, so each starts as a small one. If it outgrows that, it is abandoned, waits for its turn as a
 * large one while it holds nothing, and starts again. So a request must not change anything before it has said what it needs.
 */
final class Turn implements AutoCloseable {
    private final ReadBudget budget;
    private @Nullable Lane lane;
    private long kept;

    private static final class Outgrown extends RuntimeException {
        Outgrown() {
            super(null, null, false, false);
        }
    }

    Turn(ReadBudget budget) {
        this.budget = budget;
    }

    /** Does a request's work, and does it again if it outgrows a small read. */
    void run(Runnable work) {
        try {
            work.run();
        } catch (Outgrown e) {
            kept = 0;
            needAll();
            work.run();
        }
    }

    /** For a read of no more than {@link ReadBudget#SMALL_BYTES}. */
    void needLittle() {
        if (lane == null) {
            moveTo(budget.small);
        }
    }

    /** For a read of a Kafka topic, which may wait long for the broker and must not hold up reads of the graph. */
    void needTopic() {
        if (lane == null) {
            moveTo(budget.topic);
        }
    }

    /** For work whose size is not known beforehand. The last large tree makes room for it. */
    void needAll() {
        if (!isLarge()) {
            moveTo(budget.large);
            budget.trees.dropLarge();
        }
    }

    /** The most that a request can need. */
    long limit() {
        return budget.largeBytes;
    }

    /** What the read in progress may hold as things stand. */
    long room() {
        return (isLarge() ? limit() : ReadBudget.SMALL_BYTES) - kept;
    }

    /** The read in progress now needs this many bytes in all. */
    void need(long bytes) {
        if (bytes > room()) {
            throw outOfRoom();
        }
        needLittle();
    }

    /** Starts a read that learns its size as it goes. Give the result the bytes of each further part. */
    LongConsumer tally() {
        needLittle();
        AtomicLong sum = new AtomicLong();
        return bytes -> need(sum.addAndGet(bytes));
    }

    /** The request holds on to this much of a finished read while it makes further ones. */
    void keep(long bytes) {
        need(bytes);
        kept += bytes;
    }

    /** What an entry of an answer takes, as an object and then as JSON, if this is its only long text. */
    static long entryBytes(String text) {
        return 600 + 6L * text.length();
    }

    /** What a read throws when it needs more than its {@link #room}. */
    RuntimeException outOfRoom() {
        if (!isLarge()) {
            return new Outgrown();
        }
        return new ApiException(
                ApiException.UNAVAILABLE,
                "Cannot answer: that takes more than the " + (limit() >> 20)
                        + " MiB that a read may use, which is a quarter of the heap."
                        + " Ask for less, or give Topple a larger heap with JAVA_OPTS=-Xmx.");
    }

    private boolean isLarge() {
        return budget.large.equals(lane);
    }

    private void moveTo(Lane next) {
        close();
        next.enter();
        lane = next;
    }

    @Override
    public void close() {
        if (lane != null) {
            lane.leave();
            lane = null;
        }
    }
}
