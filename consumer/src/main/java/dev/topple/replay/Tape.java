package dev.topple.replay;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.AbstractIterator;
import dev.topple.graph.TimeBound;
import dev.topple.kafka.Cluster;
import dev.topple.kafka.JournalEntry;
import dev.topple.kafka.TopicReader;
import dev.topple.model.entity.Source;
import dev.topple.model.wire.HookReader;
import dev.topple.pipeline.Input;
import java.io.Closeable;
import java.util.List;
import java.util.NavigableSet;
import java.util.OptionalLong;
import java.util.TreeSet;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The records of one partition, up to the end that it had when the replay began, each with its message's time. */
final class Tape extends AbstractIterator<Tape.Entry> implements Closeable {
    /** {@code offset} is that in the topic being read, which for the journal is not the record's own. */
    record Entry(JournalEntry record, long offset, long time) {
        Input input() {
            return record.input();
        }
    }

    private final TopicPartition partition;
    private final String topicId;
    private final TopicReader reader;
    private final boolean journal;
    private final @Nullable Bound to;
    /** Those that are yet to come. They are never fetched, since one may be too large to read. */
    private final NavigableSet<Long> skipped;

    private final long end;
    private long next;
    private long lastStatedTime;
    private volatile long position;

    /** @param skipped the offsets that are skipped in a hook topic */
    Tape(Cluster cluster, TopicPartition partition, String topicId, NavigableSet<Long> skipped, @Nullable Bound to) {
        this.partition = partition;
        this.topicId = topicId;
        this.journal = partition.topic().equals(cluster.topics().journal());
        this.to = to;
        this.skipped = journal ? new TreeSet<>() : skipped;
        reader =
                TopicReader.toEnd(this.skipped.isEmpty() ? cluster : TopicReader.oneByOne(cluster), List.of(partition));
        end = reader.end(partition);
        next = reader.position(partition);
    }

    long position() {
        return position;
    }

    long end() {
        return end;
    }

    @Override
    protected @Nullable Entry computeNext() {
        ConsumerRecord<byte[], byte[]> record;
        if (skipped.contains(next)) {
            record = new ConsumerRecord<>(partition.topic(), partition.partition(), next, null, null);
            reader.seek(partition, next + 1);
        } else if (reader.hasNext()) {
            record = requireNonNull(reader.next());
        } else {
            position = end;
            return endOfData();
        }
        position = record.offset();
        next = record.offset() + 1;
        JournalEntry read = journal ? JournalEntry.of(record) : asIntakeWouldCopy(record);
        Entry entry = new Entry(read, record.offset(), timeOf(read.input()));
        return to == null || to.isAfter(entry) ? entry : endOfData();
    }

    private JournalEntry asIntakeWouldCopy(ConsumerRecord<byte[], byte[]> record) {
        Source source = new Source(record.topic(), record.partition(), record.offset());
        Input input = new Input(
                source,
                topicId,
                0,
                Input.Channel.HOOK,
                Math.max(0, record.timestamp()),
                System.currentTimeMillis(),
                record.key(),
                record.value());
        return new JournalEntry(source, input, record.headers(), null);
    }

    /** A compressed or split message has its time inside, so it keeps its place behind the one before it. So does one from the future. */
    private long timeOf(Input input) {
        OptionalLong stated = input.value() == null ? OptionalLong.of(0) : HookReader.peekTime(input.value());
        if (stated.isEmpty()) {
            return lastStatedTime;
        }
        long time = stated.getAsLong() > 0 ? stated.getAsLong() : input.timestamp();
        if (time > 0 && TimeBound.after(input.receivedAt()).admits(time)) {
            lastStatedTime = time;
        }
        return lastStatedTime;
    }

    @Override
    public void close() {
        reader.close();
    }
}
