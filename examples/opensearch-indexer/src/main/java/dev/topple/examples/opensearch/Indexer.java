package dev.topple.examples.opensearch;

import java.time.Duration;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;

/** Copies records to the index, and commits their offsets only after that. A crash repeats records and loses none. */
final class Indexer {
    private final Consumer<String, byte[]> consumer;
    private final String topic;
    private final int partitions;
    private final SearchIndex index;

    /** Takes every partition, so that neither a restart nor a long outage of OpenSearch waits on a rebalance. */
    Indexer(Consumer<String, byte[]> consumer, String topic, int partitions, SearchIndex index) {
        this.consumer = consumer;
        this.topic = topic;
        this.partitions = partitions;
        this.index = index;
        consumer.assign(IntStream.range(0, partitions)
                .mapToObj(partition -> new TopicPartition(topic, partition))
                .toList());
    }

    void step() throws InterruptedException {
        ConsumerRecords<String, byte[]> records = consumer.poll(Duration.ofSeconds(1));
        if (consumer.partitionsFor(topic).size() > partitions) {
            throw new IndexException(
                    topic + " has gained partitions, which breaks the order of keys. Fill a new index.");
        }
        if (!records.isEmpty()) {
            index.write(records);
        }
        if (!records.nextOffsets().isEmpty()) {
            consumer.commitSync(records.nextOffsets());
        }
    }
}
