package dev.topple.stream;

import dev.topple.kafka.Cluster;
import dev.topple.kafka.CommandSender;
import dev.topple.kafka.Estate;
import dev.topple.kafka.EstateRegistry;
import dev.topple.kafka.Offsets;
import dev.topple.kafka.Topics;
import dev.topple.model.command.Action;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.apache.kafka.clients.admin.Admin;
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
            List<TopicPartition> partitions = new Topics(admin).partitionsOf(estate.hookTopics());
            // The starts are read first, so that an offset which keeps up is never behind them.
            Offsets offsets = new Offsets(cluster, admin);
            Map<TopicPartition, Long> starts = offsets.starts(partitions);
            Map<TopicPartition, Long> committed = offsets.committed();
            starts.forEach((partition, start) -> {
                long now = committed.getOrDefault(partition, firstStarts.applyAsLong(partition));
                long offset = reached.getOrDefault(partition, now);
                if (start > offset) {
                    try (CommandSender sender = new CommandSender(cluster)) {
                        sender.send(
                                estate.name(),
                                Housekeeping.command(new Action.CheckLogStart(
                                        partition.topic(), partition.partition(), start, offset)));
                    }
                }
                reached.put(partition, Math.max(start, now));
            });
        }
    }
}
