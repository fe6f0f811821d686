package dev.topple.stream;

import static dev.topple.kafka.ClusterException.await;

import com.google.common.collect.Maps;
import dev.topple.kafka.Cluster;
import dev.topple.kafka.CommandSender;
import dev.topple.kafka.Estate;
import dev.topple.kafka.EstateRegistry;
import dev.topple.kafka.Topics;
import dev.topple.model.command.Action;
import dev.topple.model.command.Command;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** Looks for hook records that the broker deleted before they were read. The graph keeps the alert, so that it lasts. */
final class LogStartCheck {
    private final Cluster cluster;
    private final Admin admin;
    private final ToLongFunction<TopicPartition> firstStarts;

    /** How far each partition was accounted for at the last look. The consumer may have skipped ahead since. */
    private final Map<TopicPartition, Long> reached = new HashMap<>();

    LogStartCheck(Cluster cluster, Admin admin) {
        this.cluster = cluster;
        this.admin = admin;
        firstStarts = new EstateRegistry(cluster).firstStarts();
    }

    /** Must first run before the consumer starts, which skips what is gone without a word. */
    void run() {
        for (Estate estate : cluster.estates()) {
            List<TopicPartition> partitions = new Topics(admin, cluster.topics()).partitionsOf(estate.hookTopics());
            // The starts are read first, so that an offset which keeps up is never behind them.
            Map<TopicPartition, Long> starts = Maps.transformValues(
                    await(admin.listOffsets(Maps.toMap(partitions, partition -> OffsetSpec.earliest()))
                            .all()),
                    info -> info.offset());

            Map<TopicPartition, OffsetAndMetadata> offsets = await(
                    admin.listConsumerGroupOffsets(cluster.applicationId()).partitionsToOffsetAndMetadata());
            starts.forEach((partition, start) -> {
                OffsetAndMetadata committed = offsets.get(partition);
                long now = committed == null ? firstStarts.applyAsLong(partition) : committed.offset();
                long offset = reached.getOrDefault(partition, now);
                if (start > offset) {
                    try (CommandSender sender = new CommandSender(cluster)) {
                        sender.send(
                                estate.name(),
                                Command.of(
                                        "topple",
                                        System.currentTimeMillis(),
                                        new Action.CheckLogStart(
                                                partition.topic(), partition.partition(), start, offset)));
                    }
                }
                reached.put(partition, Math.max(start, now));
            });
        }
    }
}
