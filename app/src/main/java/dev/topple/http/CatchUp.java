package dev.topple.http;

import com.google.common.collect.Maps;
import dev.topple.kafka.Cluster;
import dev.topple.kafka.ClusterException;
import dev.topple.kafka.Estate;
import dev.topple.kafka.Topics;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** Learns from the group's offsets when an estate has consumed all that its topics held at the start. Writes nothing. */
final class CatchUp implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(200);

    private final Cluster cluster;
    private final Admin admin;
    private final KafkaConsumer<byte[], byte[]> reader;

    CatchUp(Cluster cluster) {
        this.cluster = cluster;
        admin = cluster.admin();
        reader = cluster.consumer();
    }

    /** First intake must pass the end of its inputs, and then the graph the end that the journal has by then. */
    boolean await(String estate, int journalPartition, Dispatch patience) {
        List<String> inputs = Stream.concat(
                        cluster.estates().stream()
                                .filter(each -> each.name().equals(estate))
                                .map(Estate::hookTopics)
                                .flatMap(List::stream),
                        Stream.of(cluster.topics().commands()))
                .toList();
        return await(new Topics(admin, cluster.topics()).partitionsOf(inputs), patience)
                && await(List.of(new TopicPartition(cluster.topics().journal(), journalPartition)), patience);
    }

    private boolean await(List<TopicPartition> partitions, Dispatch patience) {
        Map<TopicPartition, Long> ends = new HashMap<>(Maps.transformValues(
                ClusterException.await(admin.listOffsets(Maps.toMap(partitions, unused -> OffsetSpec.latest()))
                        .all()),
                end -> end.offset()));
        return patience.await(() -> {
            Map<TopicPartition, OffsetAndMetadata> committed = ClusterException.await(
                    admin.listConsumerGroupOffsets(cluster.applicationId()).partitionsToOffsetAndMetadata());
            ends.entrySet().removeIf(end -> {
                OffsetAndMetadata next = committed.get(end.getKey());
                return isEmpty(end.getKey(), next == null ? 0 : next.offset(), end.getValue());
            });
            return ends.isEmpty();
        });
    }

    /** Markers, aborted records and expired ones take up offsets that the group never commits. */
    private boolean isEmpty(TopicPartition partition, long from, long end) {
        if (from >= end) {
            return true;
        }
        reader.assign(List.of(partition));
        reader.seek(partition, from);
        List<ConsumerRecord<byte[], byte[]>> records = reader.poll(POLL).records(partition);
        return (records.isEmpty() ? reader.position(partition) : records.get(0).offset()) >= end;
    }

    @Override
    public void close() {
        try (admin) {
            reader.close();
        }
    }
}
