package dev.topple.recovery;

import dev.topple.kafka.Cluster;
import dev.topple.kafka.ClusterHistory;
import dev.topple.kafka.Layout;
import dev.topple.kafka.Offsets;
import org.apache.kafka.common.TopicPartition;

/**
 * One estate's place on the cluster.
 *
 * @param rules the fingerprint of all the settings that shape a result
 * @param startedAt when this instance began to consume
 */
public record EstateLog(Cluster cluster, Offsets offsets, Layout layout, int partition, String rules, long startedAt) {
    public String name() {
        return layout.estate(partition);
    }

    public TopicPartition journal() {
        return new TopicPartition(cluster.topics().journal(), partition);
    }

    /** A record has failed in a replay that the service may have applied, so no rebuild may delete unless it is asked to. */
    public void noteInexactReplay() {
        ClusterHistory.of(cluster).noteRules(ClusterHistory.UNKNOWN);
    }

    String journalId() {
        return layout.topicId(cluster.topics().journal());
    }
}
