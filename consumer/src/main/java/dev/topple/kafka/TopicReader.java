package dev.topple.kafka;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Reads committed records up to the ends that the partitions had when it was opened. A broker that stalls is an error, never an end. */
public final class TopicReader extends AbstractIterator<ConsumerRecord<byte[], byte[]>> implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final KafkaConsumer<byte[], byte[]> consumer;
    private final Map<TopicPartition, Long> ends;
    private Iterator<ConsumerRecord<byte[], byte[]>> batch = Collections.emptyIterator();

    private TopicReader(KafkaConsumer<byte[], byte[]> consumer, Collection<TopicPartition> partitions) {
        this.consumer = consumer;
        consumer.assign(partitions);
        consumer.seekToBeginning(partitions);
        ends = consumer.endOffsets(partitions);
    }

    /** From the beginning. */
    public static TopicReader toEnd(Cluster cluster, Collection<TopicPartition> partitions) {
        KafkaConsumer<byte[], byte[]> consumer = cluster.consumer();
        try {
            return new TopicReader(consumer, partitions);
        } catch (RuntimeException e) {
            consumer.close();
            throw e;
        }
    }

    public long end(TopicPartition partition) {
        return ends.getOrDefault(partition, 0L);
    }

    /** Before the first read. */
    public void seek(TopicPartition partition, long offset) {
        consumer.seek(partition, offset);
    }

    @Override
    protected @Nullable ConsumerRecord<byte[], byte[]> computeNext() {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!batch.hasNext()) {
            if (ends.entrySet().stream().allMatch(end -> consumer.position(end.getKey()) >= end.getValue())) {
                return endOfData();
            }
            if (System.nanoTime() - deadline > 0) {
                throw new TimeoutException(
                        "No records came from " + ends.keySet() + " for " + PATIENCE.toSeconds() + " s.");
            }
            batch = Iterators.filter(
                    consumer.poll(Duration.ofMillis(100)).iterator(),
                    record -> record.offset() < end(new TopicPartition(record.topic(), record.partition())));
        }
        return batch.next();
    }

    @Override
    public void close() {
        consumer.close();
    }
}
