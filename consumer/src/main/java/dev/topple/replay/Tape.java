package dev.topple.replay;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.AbstractIterator;
import dev.topple.kafka.Cluster;
import dev.topple.kafka.JournalHeaders;
import dev.topple.kafka.TopicReader;
import dev.topple.model.entity.Source;
import dev.topple.model.wire.HookReader;
import dev.topple.pipeline.Input;
import java.io.Closeable;
import java.util.List;
import java.util.OptionalLong;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The records of one partition, up to the end that it had when the replay began, each with its message's time. */
final class Tape extends AbstractIterator<Tape.Entry> implements Closeable {
    /** {@code offset} is that in the topic being read, which for the journal is not the record's own. */
    record Entry(Input input, long offset, long time) {}

    private final TopicPartition partition;
    private final TopicReader reader;
    private final boolean journal;
    private final @Nullable Bound to;
    private long lastStatedTime;
    private volatile long position;

    Tape(Cluster cluster, TopicPartition partition, @Nullable Bound to) {
        this.partition = partition;
        this.journal = partition.topic().equals(cluster.topics().journal());
        this.to = to;
        reader = TopicReader.toEnd(cluster, List.of(partition));
    }

    long position() {
        return position;
    }

    long end() {
        return reader.end(partition);
    }

    @Override
    protected @Nullable Entry computeNext() {
        if (!reader.hasNext()) {
            position = end();
            return endOfData();
        }
        ConsumerRecord<byte[], byte[]> record = requireNonNull(reader.next());
        position = record.offset();
        Input input = journal
                ? JournalHeaders.read(record)
                : new Input(
                        new Source(record.topic(), record.partition(), record.offset()),
                        null,
                        0,
                        Input.Channel.HOOK,
                        Math.max(0, record.timestamp()),
                        System.currentTimeMillis(),
                        record.key(),
                        record.value());
        Entry entry = new Entry(input, record.offset(), timeOf(input));
        return to == null || to.isAfter(entry) ? entry : endOfData();
    }

    /** A compressed or split message has its time inside, so it keeps its place behind the one before it. */
    private long timeOf(Input input) {
        OptionalLong stated = input.value() == null ? OptionalLong.of(0) : HookReader.peekTime(input.value());
        if (stated.isEmpty()) {
            return lastStatedTime;
        }
        lastStatedTime = stated.getAsLong() > 0 ? stated.getAsLong() : input.timestamp();
        return lastStatedTime;
    }

    @Override
    public void close() {
        reader.close();
    }
}
