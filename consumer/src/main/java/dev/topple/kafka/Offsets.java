package dev.topple.kafka;

import static dev.topple.kafka.ClusterException.await;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** Where partitions start and end, and how far Topple's consumer group has come in them. */
public final class Offsets {
    private final String group;
    private final Admin admin;

    public Offsets(Cluster cluster, Admin admin) {
        group = cluster.applicationId();
        this.admin = admin;
    }

    public List<TopicPartition> partitionsOf(String topic) {
        return new Topics(admin).partitionsOf(List.of(topic));
    }

    public Map<TopicPartition, Long> starts(Collection<TopicPartition> partitions) {
        return list(partitions, OffsetSpec.earliest());
    }

    /** The offsets that the next records will get. Those before them may belong to an open transaction. */
    public Map<TopicPartition, Long> ends(Collection<TopicPartition> partitions) {
        return list(partitions, OffsetSpec.latest());
    }

    public long start(TopicPartition partition) {
        return requireNonNull(starts(List.of(partition)).get(partition));
    }

    public long end(TopicPartition partition) {
        return requireNonNull(ends(List.of(partition)).get(partition));
    }

    /** Leaves out the partitions in which the group has committed nothing. */
    public Map<TopicPartition, Long> committed() {
        return committed(new ListConsumerGroupOffsetsSpec(), false);
    }

    /** Waits for a commit that is under way. It is 0 if the group has committed nothing there. */
    public long settled(TopicPartition partition) {
        return committed(new ListConsumerGroupOffsetsSpec().topicPartitions(List.of(partition)), true)
                .getOrDefault(partition, 0L);
    }

    /** The broker refuses this while the group has a member. */
    public void commit(Map<TopicPartition, Long> offsets) {
        await(admin.alterConsumerGroupOffsets(group, Maps.transformValues(offsets, OffsetAndMetadata::new))
                .all());
    }

    private Map<TopicPartition, Long> committed(ListConsumerGroupOffsetsSpec spec, boolean stable) {
        Map<TopicPartition, OffsetAndMetadata> offsets = await(admin.listConsumerGroupOffsets(
                        Map.of(group, spec), new ListConsumerGroupOffsetsOptions().requireStable(stable))
                .partitionsToOffsetAndMetadata());
        return Map.copyOf(
                Maps.transformValues(Maps.filterValues(offsets, Objects::nonNull), OffsetAndMetadata::offset));
    }

    private Map<TopicPartition, Long> list(Collection<TopicPartition> partitions, OffsetSpec spec) {
        return Map.copyOf(Maps.transformValues(
                await(admin.listOffsets(Maps.toMap(partitions, partition -> spec))
                        .all()),
                info -> info.offset()));
    }
}
