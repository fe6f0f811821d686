package dev.topple.kafka;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.StreamsConfig;
import org.jspecify.annotations.Nullable;

/**
 * Reads committed records without ever waiting long, for work on a stream thread. The transaction that holds a reader
 * up may be that thread's own, which cannot commit until the thread goes on.
 */
public final class LogTail implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(100);

    /** Each may inflate to a megabyte, beside all that Streams holds of the same topic. */
    private static final int RECORDS_PER_POLL = 4;

    private final KafkaConsumer<byte[], byte[]> consumer;
    private final TopicPartition partition;
    private final Deque<ConsumerRecord<byte[], byte[]>> fetched = new ArrayDeque<>();

    public LogTail(Cluster cluster, TopicPartition partition, long from) {
        this.partition = partition;
        consumer = cluster.with(StreamsConfig.consumerPrefix(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG), "none")
                .with(StreamsConfig.consumerPrefix(ConsumerConfig.MAX_POLL_RECORDS_CONFIG), RECORDS_PER_POLL)
                .consumer();
        consumer.assign(List.of(partition));
        consumer.seek(partition, from);
    }

    /**
     * The next record before {@code end}. Null if there is none, or none has come yet, which {@link #hasReached} tells apart.
     *
     * @throws OffsetOutOfRangeException if the next record has expired
     */
    public @Nullable ConsumerRecord<byte[], byte[]> next(long end) {
        if (fetched.isEmpty() && !hasReached(end)) {
            consumer.poll(POLL).forEach(fetched::add);
        }
        return fetched.isEmpty() || hasReached(end) ? null : fetched.poll();
    }

    public boolean hasReached(long end) {
        return (fetched.isEmpty()
                        ? consumer.position(partition)
                        : fetched.getFirst().offset())
                >= end;
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
