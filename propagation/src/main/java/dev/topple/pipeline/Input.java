package dev.topple.pipeline;

import dev.topple.model.entity.Source;
import org.jspecify.annotations.Nullable;

/**
 * A record as it was received.
 *
 * @param topicId tells a topic from an earlier one of the same name; null where it is not known
 * @param slice its place among the journal records that carry one outsize record, and else 0
 * @param timestamp the record's own, which stands in if the message has no time; 0 in a file
 * @param receivedAt when it entered the journal, or was read from a file; 0 if that is not known
 */
@SuppressWarnings("ArrayRecordComponent") // Records are passed on, and never compared or changed.
public record Input(
        Source source,
        @Nullable String topicId,
        int slice,
        Channel channel,
        long timestamp,
        long receivedAt,
        byte @Nullable [] key,
        byte @Nullable [] value) {
    /** How far a record is trusted. These names are part of the stored format. */
    public enum Channel {
        /** Hook messages only. */
        HOOK,
        /** Commands as well. */
        COMMAND,
        /** A dead letter sent again: it counts as spooled, and so undoes nothing newer. */
        RETRY
    }

    /** A record of a file. */
    public static Input of(Source source, long receivedAt, byte[] value) {
        return new Input(source, null, 0, Channel.HOOK, 0, receivedAt, null, value);
    }
}
