package dev.topple.e2e;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.awaitility.Awaitility.await;

import dev.topple.fixtures.Messages;
import dev.topple.kafka.ClusterException;
import dev.topple.kafka.Topics;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** Follows the deletes of a deployment as an indexer would: committed records only, however many there are. */
final class DeleteReader implements AutoCloseable {
    private static final String MARKER = "Referenceable";

    private final Deployment topple;
    private final TopicPartition deletes;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final Admin admin;
    private final Consumer<ConsumerRecord<byte[], byte[]>> listener;
    private final Set<String> awaited = new HashSet<>();
    private int markers;
    private long count;

    DeleteReader(Deployment topple) {
        this(topple, record -> {});
    }

    /** The listener is given every delete but those of this reader's own markers. */
    DeleteReader(Deployment topple, Consumer<ConsumerRecord<byte[], byte[]>> listener) {
        this.topple = topple;
        this.listener = listener;
        deletes = new TopicPartition(topple.topics().deletes(), 0);
        admin = topple.cluster().admin();
        consumer = topple.cluster().consumer();
        consumer.assign(List.of(deletes));
    }

    long count() {
        return count;
    }

    /** Waits until all that has been sent to any hook partition is applied and committed. */
    void settle() {
        settle(new Topics(admin).partitionsOf(topple.cluster().hookTopics()));
    }

    void settle(List<TopicPartition> hookPartitions) {
        for (TopicPartition partition : hookPartitions) {
            String name = "marker-" + System.identityHashCode(this) + "-" + markers++;
            awaited.add(MARKER + " " + name);
            topple.send(
                    partition.topic(),
                    partition.partition(),
                    topple.encode(
                            List.of(Messages.upsert(Messages.entity(MARKER, name)), Messages.delete(MARKER, name))));
        }
        readUntil(awaited::isEmpty);
    }

    /** Fails if an instance dies, or if no delete comes for a long time. */
    void readUntil(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            until(() -> read() || condition.getAsBoolean());
        }
    }

    private boolean read() {
        ConsumerRecords<byte[], byte[]> records = consumer.poll(Duration.ofMillis(50));
        for (ConsumerRecord<byte[], byte[]> record : records) {
            if (new String(record.value(), ISO_8859_1).contains(MARKER)) {
                awaited.remove(Event.of(record.value()).entity());
            } else {
                count++;
                listener.accept(record);
            }
        }
        return !records.isEmpty();
    }

    /** Takes an action, and returns as soon as the topic has this many more records, committed or not. */
    void awaitWritten(String topic, long records, Runnable action) {
        TopicPartition partition = new TopicPartition(topic, 0);
        long before = end(partition, IsolationLevel.READ_UNCOMMITTED);
        action.run();
        until(() -> end(partition, IsolationLevel.READ_UNCOMMITTED) >= before + records);
    }

    /** Whether deletes have been written that are neither committed nor aborted. */
    boolean seesOpenTransaction() {
        return end(deletes, IsolationLevel.READ_UNCOMMITTED) > end(deletes, IsolationLevel.READ_COMMITTED);
    }

    private long end(TopicPartition partition, IsolationLevel isolation) {
        return ClusterException.await(
                        admin.listOffsets(Map.of(partition, OffsetSpec.latest()), new ListOffsetsOptions(isolation))
                                .partitionResult(partition))
                .offset();
    }

    private void until(BooleanSupplier condition) {
        if (!condition.getAsBoolean()) {
            await().atMost(ToppleProcess.PATIENCE)
                    .pollInSameThread()
                    .pollInterval(Duration.ofMillis(5))
                    .failFast(topple::checkAlive)
                    .until(condition::getAsBoolean);
        }
    }

    @Override
    public void close() {
        consumer.close();
        admin.close();
    }
}
