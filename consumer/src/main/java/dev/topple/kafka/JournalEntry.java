package dev.topple.kafka;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.model.entity.Source;
import dev.topple.model.hook.Refusal;
import dev.topple.pipeline.DeadLetter;
import dev.topple.pipeline.Input;
import dev.topple.pipeline.Pipeline;
import dev.topple.storage.StoreException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/**
 * A record of the journal, as the service, a replay and a rebuild all take it.
 *
 * @param place where it stands in the journal itself
 * @param input the record as intake received it. One that Topple did not write has its place as its source.
 * @param fault set if Topple did not write it
 */
public record JournalEntry(
        Source place,
        Input input,
        Headers headers,
        @Nullable Refusal fault) {
    /** A dead letter has more headers than its record, and must fit a topic with the same limit. */
    private static final int MAX_FOREIGN_BYTES = 1 << 20;

    public static JournalEntry of(ConsumerRecord<byte[], byte[]> record) {
        return of(
                new Source(record.topic(), record.partition(), record.offset()),
                record.timestamp(),
                record.key(),
                record.value(),
                record.headers());
    }

    public static JournalEntry of(
            Source place, long timestamp, byte @Nullable [] key, byte @Nullable [] value, Headers headers) {
        long receivedAt = Math.max(0, timestamp);
        try {
            return new JournalEntry(place, JournalHeaders.read(headers, receivedAt, key, value), headers, null);
        } catch (Refusal e) {
            byte[] kept = value == null || value.length > MAX_FOREIGN_BYTES ? null : value;
            Input input = new Input(place, null, 0, Input.Channel.HOOK, receivedAt, receivedAt, null, kept);
            return new JournalEntry(place, input, new RecordHeaders(), e);
        }
    }

    /** Applies it, or makes a dead letter of it. Returns false if the graph has had it before. */
    @CanIgnoreReturnValue
    public boolean applyTo(Pipeline pipeline, Skips skips) {
        DeadLetter skipped = skips.letterFor(input);
        if (skipped != null) {
            return pipeline.skipOnce(skipped);
        }
        if (fault != null && fault.reason() == Refusal.Reason.UNSUPPORTED_VERSION) {
            throw new StoreException("Cannot read the journal record " + place + ": " + fault.detail());
        }
        return fault == null ? pipeline.acceptOnce(input) : pipeline.skipOnce(new DeadLetter(input, fault));
    }

    /**
     * For whoever applies the journal again. A record that the service could parse must not be refused now, for want of
     * heap, since all that follows would differ.
     */
    public static void requireSameRefusal(DeadLetter letter, Skips skips) {
        if (letter.reason() == Refusal.Reason.TOO_LARGE_FOR_HEAP && skips.letterFor(letter.record()) == null) {
            throw new ClusterException(
                    "Cannot apply the record " + letter.record().source()
                            + " again: this heap is too small for it. Give Java more, as with JAVA_OPTS=-Xmx2g.");
        }
    }
}
