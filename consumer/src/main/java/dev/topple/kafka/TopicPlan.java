package dev.topple.kafka;

import com.google.common.collect.ImmutableMap;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.TopicConfig;
import org.jspecify.annotations.Nullable;

/** One of Topple's own topics, as it must be. */
public record TopicPlan(String name, int partitions, boolean exactPartitions, Map<String, String> config) {
    /** Room for the largest event and state record. */
    private static final int MIN_RECORD_BYTES = 2 << 20;

    /** For the headers that say where a record came from, and why it was refused. */
    public static final int HEADER_BYTES = 64 << 10;

    public int recordBytes() {
        return Integer.parseInt(config.getOrDefault(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, "0"));
    }

    /** The size of record that Topple's topics and producer must take, given the largest that a hook topic does. */
    public static int recordBytes(int largestInput) {
        return Math.max(MIN_RECORD_BYTES, Math.min(largestInput, 64 << 20) + 2 * HEADER_BYTES);
    }

    public static List<TopicPlan> all(Cluster cluster, int estates, int recordBytes) {
        TopicSettings topics = cluster.topics();
        List<TopicPlan> plans = new ArrayList<>(List.of(
                new TopicPlan(topics.journal(), estates, true, retained(topics.journalRetention(), recordBytes)),
                new TopicPlan(cluster.changelog(), estates, true, compacted(recordBytes)),
                new TopicPlan(topics.commands(), 1, true, retained(topics.retention(), recordBytes)),
                estates(topics)));
        plans.addAll(outputs(topics, recordBytes));
        return plans;
    }

    public static List<TopicPlan> outputs(TopicSettings topics, int recordBytes) {
        return topics.outputs().stream()
                .map(name -> new TopicPlan(
                        name,
                        topics.partitions(),
                        false,
                        name.equals(topics.documents())
                                ? compacted(recordBytes)
                                : retained(topics.retention(), recordBytes)))
                .toList();
    }

    static TopicPlan estates(TopicSettings topics) {
        return new TopicPlan(topics.estates(), 1, true, retained(null, 1 << 20));
    }

    private static Map<String, String> retained(@Nullable Duration retention, int recordBytes) {
        return ImmutableMap.of(
                TopicConfig.CLEANUP_POLICY_CONFIG,
                TopicConfig.CLEANUP_POLICY_DELETE,
                TopicConfig.RETENTION_MS_CONFIG,
                String.valueOf(retention == null ? -1 : retention.toMillis()),
                TopicConfig.RETENTION_BYTES_CONFIG,
                "-1",
                TopicConfig.MAX_MESSAGE_BYTES_CONFIG,
                String.valueOf(recordBytes));
    }

    private static Map<String, String> compacted(int recordBytes) {
        return ImmutableMap.of(
                TopicConfig.CLEANUP_POLICY_CONFIG,
                TopicConfig.CLEANUP_POLICY_COMPACT,
                TopicConfig.SEGMENT_BYTES_CONFIG,
                String.valueOf(128 << 20),
                TopicConfig.MAX_MESSAGE_BYTES_CONFIG,
                String.valueOf(recordBytes));
    }
}
