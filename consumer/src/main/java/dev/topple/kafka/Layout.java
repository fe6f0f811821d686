package dev.topple.kafka;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;

/**
 * What was found or made on the cluster.
 *
 * @param estates their names, by journal partition
 * @param recordBytes the largest record that Topple's own topics take
 * @param topicIds of every topic that Topple reads or writes, by name
 */
public record Layout(List<String> estates, int recordBytes, Map<String, String> topicIds) {
    /** As the service has left it, for a command that changes none of it. */
    public static Layout found(Cluster cluster, Admin admin) {
        Topics topics = new Topics(admin);
        Map<String, String> ids = topics.ids(cluster.allTopics());
        for (String topic : List.of(cluster.topics().estates(), cluster.topics().journal(), cluster.changelog())) {
            if (!ids.containsKey(topic)) {
                throw new ClusterException("Cannot find the topic " + topic
                        + ". Check bootstrapServers, applicationId and topics.prefix, or start 'topple run' first.");
            }
        }
        return new Layout(new EstateRegistry(cluster).registered(), recordBytes(cluster, topics), ids);
    }

    public String estate(int partition) {
        if (partition >= estates.size()) {
            throw new ClusterException(
                    "Cannot take over an estate that another instance has added. Restart this one with the same estates.");
        }
        return estates.get(partition);
    }

    public String topicId(String topic) {
        return requireNonNull(topicIds.get(topic), topic);
    }

    public static int recordBytes(Cluster cluster, Topics topics) {
        return TopicPlan.recordBytes(topics.describe(cluster.hookTopics()).keySet().stream()
                .mapToInt(topics::maxRecordBytes)
                .max()
                .orElse(0));
    }
}
