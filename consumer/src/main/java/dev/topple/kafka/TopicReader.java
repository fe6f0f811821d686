package dev.topple.kafka;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.streams.StreamsConfig;
import org.jspecify.annotations.Nullable;

/** Reads committed records up to the ends that the partitions had when it was opened. A broker that stalls is an error, never an end. */
public final class TopicReader extends AbstractIterator<ConsumerRecord<byte[], byte[]>> implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final KafkaConsumer<byte[], byte[]> consumer;
    private final Map<TopicPartition, Long> ends;
    private Iterator<ConsumerRecord<byte[], byte[]>> batch = Collections.emptyIterator();

    private TopicReader(KafkaConsumer<byte[], byte[]> consumer, Map<TopicPartition, Long> ends) {
        this.consumer = consumer;
        this.ends = ends;
        consumer.assign(ends.keySet());
        consumer.seekToBeginning(ends.keySet());
    }

    /** From the beginning. */
    public static TopicReader toEnd(Cluster cluster, Collection<TopicPartition> partitions) {
        return open(cluster, consumer -> consumer.endOffsets(partitions));
    }

    /** All of a topic, which is nothing if it does not exist. */
    static TopicReader toEnd(Cluster cluster, String topic) {
        return open(
                cluster,
                consumer -> consumer.endOffsets(Lists.transform(
                        consumer.partitionsFor(topic), info -> new TopicPartition(topic, info.partition()))));
    }

    /** From one offset up to another, which is left out. It waits for a transaction that is open before that one. */
    public static TopicReader between(Cluster cluster, TopicPartition partition, long from, long to) {
        TopicReader reader = open(cluster, consumer -> Map.of(partition, to));
        reader.seek(partition, from);
        return reader;
    }

    /** The same settings, for a reader that inflates no record beyond the one that it is asked for. */
    public static Cluster oneByOne(Cluster cluster) {
        return cluster.with(StreamsConfig.consumerPrefix(ConsumerConfig.MAX_POLL_RECORDS_CONFIG), 1);
    }

    /** The last record that fits, between two offsets. Kafka reads only forwards, so this goes back in spans that grow. */
    public static Optional<ConsumerRecord<byte[], byte[]>> last(
            Cluster cluster,
            TopicPartition partition,
            long from,
            long to,
            Predicate<ConsumerRecord<byte[], byte[]>> fits) {
        for (long end = to, span = 16; end > from; end -= span, span *= 4) {
            try (TopicReader reader = between(cluster, partition, Math.max(from, end - span), end)) {
                Optional<ConsumerRecord<byte[], byte[]>> found =
                        Streams.stream(reader).filter(fits).reduce((first, second) -> second);
                if (found.isPresent()) {
                    return found;
                }
            }
        }
        return Optional.empty();
    }

    private static TopicReader open(
            Cluster cluster, Function<KafkaConsumer<byte[], byte[]>, Map<TopicPartition, Long>> ends) {
        KafkaConsumer<byte[], byte[]> consumer = cluster.consumer();
        try {
            return new TopicReader(consumer, ends.apply(consumer));
        } catch (RuntimeException e) {
            consumer.close();
            throw e;
        }
    }

    public long end(TopicPartition partition) {
        return ends.getOrDefault(partition, 0L);
    }

    /** The offset from which it will fetch next. */
    public long position(TopicPartition partition) {
        return consumer.position(partition);
    }

    /** Records that have been fetched already are still given first. */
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
