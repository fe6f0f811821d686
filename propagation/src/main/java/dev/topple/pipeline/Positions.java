package dev.topple.pipeline;

import com.google.common.collect.Streams;
import com.google.common.primitives.Longs;
import dev.topple.graph.GraphState;
import dev.topple.model.command.Action;
import dev.topple.model.entity.Source;
import dev.topple.storage.Decoder;
import dev.topple.storage.Encoder;
import dev.topple.storage.Rows;
import dev.topple.storage.Space;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How far each input partition has been applied. A broker forgets the offsets of a group that is away for long. With
 * these, records that come again are not applied again, and records that expired unread are noticed.
 *
 * <pre>
 * POSITIONS     topic | partition           offset | slice | newest timestamp | the last jump, from and to |
 *                                           when the topic was made anew, and the newest timestamp before that |
 *                                           topic id? | former topic id?
 * POSITIONS     topic | partition | 0       the log start that was last checked
 * LOST_RANGES   topic | partition | first   last
 * </pre>
 */
public final class Positions {
    /** Records that the broker deleted before Topple had read them. Both ends are included. */
    public record LostRange(String topic, int partition, long first, long last) {
        public long size() {
            return last - first + 1;
        }

        public String describe() {
            return "Offsets " + first + " to " + last + " of " + topic + "-" + partition
                    + " expired before Topple read them, so deletes may be missing. Run 'topple backfill' with --prune.";
        }
    }

    /**
     * @param topicId null if it is not known, as in all that release 0.1.0 wrote
     * @param formerId set if timestamps have shown that the topic with this id is gone, before intake knew the next id
     */
    private record Position(
            long offset,
            int slice,
            long newestTimestamp,
            long jumpFrom,
            long jumpTo,
            long renewedAt,
            long formerTimestamp,
            @Nullable String topicId,
            @Nullable String formerId) {
        static final Position NONE = new Position(-1, 0, Long.MIN_VALUE, 0, 0, 0, 0, null, null);

        boolean isOfAnotherTopicThan(@Nullable String id) {
            return topicId != null && id != null && !topicId.equals(id);
        }
    }

    private final Rows rows;

    public Positions(GraphState state) {
        rows = state.rows();
    }

    /** The last offset of this topic that has been applied, or -1. */
    public long lastApplied(String topic, @Nullable String topicId, int partition) {
        Position last = get(topic, partition);
        return last.isOfAnotherTopicThan(topicId) ? -1 : last.offset();
    }

    /** Whether the record at this place has been applied, whichever topic of that name it was in. */
    public boolean hasReached(Source source) {
        return lastApplied(source.topic(), null, source.partition()) >= source.offset();
    }

    /**
     * False if the record has been seen. A topic that was made again starts over at offset 0, and is told by its id.
     * Intake may take a few seconds to learn that id, so a low offset with a new timestamp counts as a new topic too.
     */
    boolean advance(Input record) {
        Source source = record.source();
        Position last = get(source.topic(), source.partition());
        if (last.isOfAnotherTopicThan(record.topicId())) {
            last = startOver(source, Position.NONE);
        }
        boolean behind =
                source.offset() < last.offset() || (source.offset() == last.offset() && record.slice() <= last.slice());
        boolean ofFormerTopic = record.receivedAt() < last.renewedAt() && record.timestamp() <= last.formerTimestamp();
        if (ofFormerTopic || (behind && record.timestamp() <= last.newestTimestamp())) {
            return false;
        }
        if (behind) {
            last = startOver(
                    source,
                    new Position(
                            -1,
                            0,
                            last.newestTimestamp(),
                            0,
                            0,
                            record.receivedAt(),
                            last.newestTimestamp(),
                            null,
                            record.topicId()));
        }
        boolean idIsOutdated = Objects.equals(record.topicId(), last.formerId());
        boolean jumps = source.offset() - last.offset() > 1;
        rows.put(
                Space.POSITIONS.group(),
                key(source.topic(), source.partition()).done(),
                new Encoder(32)
                        .number(source.offset())
                        .number(record.slice())
                        .number(Math.max(record.timestamp(), last.newestTimestamp()))
                        .number(jumps ? last.offset() + 1 : last.jumpFrom())
                        .number(jumps ? source.offset() : last.jumpTo())
                        .number(last.renewedAt())
                        .number(last.formerTimestamp())
                        .optional(idIsOutdated ? null : record.topicId(), Encoder::text)
                        .optional(idIsOutdated ? last.formerId() : null, Encoder::text)
                        .done());
        return true;
    }

    private Position startOver(Source source, Position start) {
        rows.remove(Space.POSITIONS.group(), checkedKey(source.topic(), source.partition()));
        return start;
    }

    /** Notes a loss if the partition now starts beyond where reading had got to. Each loss is noted once. */
    @Nullable
    LostRange check(Action.CheckLogStart start) {
        Position last = get(start.topic(), start.partition());
        // Reading may have gone on at the new start before this command came.
        long unread = (last.jumpFrom() < start.offset() && start.offset() <= last.jumpTo())
                ? last.jumpFrom()
                : last.offset() + 1;
        byte[] checkedKey = checkedKey(start.topic(), start.partition());
        byte[] checked = rows.get(Space.POSITIONS.group(), checkedKey);
        long first = Longs.max(unread, start.committed(), checked == null ? 0 : new Decoder(checked).number());
        if (first >= start.offset()) {
            return null;
        }
        rows.put(
                Space.POSITIONS.group(),
                checkedKey,
                new Encoder(8).number(start.offset()).done());
        rows.put(
                Space.LOST_RANGES.group(),
                key(start.topic(), start.partition()).number(first).done(),
                new Encoder(8).number(start.offset() - 1).done());
        return new LostRange(start.topic(), start.partition(), first, start.offset() - 1);
    }

    public List<LostRange> lost() {
        return Streams.stream(rows.scan(Space.LOST_RANGES.group(), Rows.ALL))
                .map(row -> {
                    Decoder key = new Decoder(row.key());
                    return new LostRange(key.text(), key.count(), key.number(), new Decoder(row.value()).number());
                })
                .toList();
    }

    /** Returns how many there were. */
    public int clearLost() {
        int count = lost().size();
        rows.removeAll(Space.LOST_RANGES.group(), Rows.ALL);
        return count;
    }

    private Position get(String topic, int partition) {
        byte[] value = rows.get(Space.POSITIONS.group(), key(topic, partition).done());
        if (value == null) {
            return Position.NONE;
        }
        Decoder in = new Decoder(value);
        return new Position(
                in.number(),
                in.count(),
                in.number(),
                in.number(),
                in.number(),
                in.number(),
                in.number(),
                in.position() < value.length ? in.optional(Decoder::text) : null,
                in.position() < value.length ? in.optional(Decoder::text) : null);
    }

    private static Encoder key(String topic, int partition) {
        return new Encoder(topic.length() + 2).text(topic).number(partition);
    }

    private static byte[] checkedKey(String topic, int partition) {
        return key(topic, partition).number(0).done();
    }
}
