package dev.topple.http;

import dev.topple.api.ApiException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One request's place in the {@link ReadBudget}, which it keeps until its answer is written. A read says what it needs
 * before it holds it. Each method may wait, and may refuse the request with status 503. Not for several threads.
 */
final class Turn implements AutoCloseable {
    private final ReadBudget budget;
    private @Nullable Lane lane;
    private long kept;

    Turn(ReadBudget budget) {
        this.budget = budget;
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
        if (!budget.large.equals(lane)) {
            moveTo(budget.large);
            budget.trees.dropLarge();
        }
    }

    /** The most that a request can need. */
    long limit() {
        return budget.largeBytes;
    }

    /** The read in progress now needs this many bytes in all. */
    void need(long bytes) {
        if (kept + bytes > limit()) {
            throw tooLarge();
        }
        if (kept + bytes > ReadBudget.SMALL_BYTES) {
            needAll();
        } else {
            needLittle();
        }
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

    ApiException tooLarge() {
        return new ApiException(
                ApiException.UNAVAILABLE,
                "Cannot answer: that takes more than the " + (limit() >> 20)
                        + " MiB that a read may use, which is a quarter of the heap."
                        + " Ask for less, or give Topple a larger heap with JAVA_OPTS=-Xmx.");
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
