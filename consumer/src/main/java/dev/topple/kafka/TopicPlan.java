package dev.topple.kafka;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.config.TopicConfig;
import org.jspecify.annotations.Nullable;

/**
 * One of Topple's own topics, as it must be.
 *
 * @param vital the settings without which Topple does not run, because nothing else has the topic's records
 */
public record TopicPlan(
        String name, int partitions, boolean exactPartitions, Map<String, String> config, Set<String> vital) {
    /** The settings that a topic is made without if the broker refuses them. */
    static final ImmutableSet<String> OPTIONAL = ImmutableSet.of(
            TopicConfig.SEGMENT_BYTES_CONFIG,
            TopicConfig.DELETE_RETENTION_MS_CONFIG,
            TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG);

    private static final ImmutableSet<String> POLICY = ImmutableSet.of(TopicConfig.CLEANUP_POLICY_CONFIG);
    private static final ImmutableSet<String> POLICY_AND_RETENTION = ImmutableSet.of(
            TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.RETENTION_MS_CONFIG, TopicConfig.RETENTION_BYTES_CONFIG);

    /** The broker adds this setting to the present time, so it has no value for "for ever". */
    private static final Duration CENTURY = Duration.ofDays(36_500);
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
                new TopicPlan(
                        topics.journal(),
                        estates,
                        true,
                        retained(topics.journalRetention(), recordBytes),
                        POLICY_AND_RETENTION),
                new TopicPlan(cluster.changelog(), estates, true, compacted(topics.retention(), recordBytes), POLICY),
                new TopicPlan(topics.commands(), 1, true, retained(topics.retention(), recordBytes), POLICY),
                estates(topics)));
        plans.addAll(outputs(topics, recordBytes));
        return plans;
    }

    public static List<TopicPlan> outputs(TopicSettings topics, int recordBytes) {
        return topics.outputs().stream()
                .map(name -> name.equals(topics.documents())
                        ? new TopicPlan(
                                name, topics.partitions(), false, compacted(topics.retention(), recordBytes), POLICY)
                        : new TopicPlan(
                                name, topics.partitions(), false, retained(topics.retention(), recordBytes), Set.of()))
                .toList();
    }

    public static TopicPlan estates(TopicSettings topics) {
        return new TopicPlan(topics.estates(), 1, true, retained(null, 1 << 20), POLICY_AND_RETENTION);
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

    /** @param removals for how long a reader that has been away still learns that a key was removed */
    private static Map<String, String> compacted(@Nullable Duration removals, int recordBytes) {
        return ImmutableMap.of(
                TopicConfig.CLEANUP_POLICY_CONFIG,
                TopicConfig.CLEANUP_POLICY_COMPACT,
                TopicConfig.DELETE_RETENTION_MS_CONFIG,
                String.valueOf(requireNonNullElse(removals, CENTURY).toMillis()),
                TopicConfig.SEGMENT_BYTES_CONFIG,
                String.valueOf(128 << 20),
                TopicConfig.MAX_MESSAGE_BYTES_CONFIG,
                String.valueOf(recordBytes));
    }
}
