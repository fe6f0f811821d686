package dev.topple.kafka;

import java.util.List;

/**
 * What was found or made on the cluster.
 *
 * @param estates their names, by journal partition
 * @param recordBytes the largest record that Topple's own topics take
 */
public record Layout(List<String> estates, int recordBytes) {
    /** Creates or grows Topple's own topics. The hook topics must exist. */
    public static Layout prepare(Cluster cluster, Topics topics) {
        topics.ensure(TopicPlan.estates(cluster.topics()));
        Layout layout = new Layout(new EstateRegistry(cluster).register(), recordBytes(cluster, topics));
        TopicPlan.all(cluster, layout.estates.size(), layout.recordBytes).stream()
                .filter(plan -> !plan.name().equals(cluster.topics().estates()))
                .forEach(topics::ensure);
        return layout;
    }

    public String estate(int partition) {
        if (partition >= estates.size()) {
            throw new ClusterException(
                    "Cannot take over an estate that another instance has added. Restart this one with the same estates.");
        }
        return estates.get(partition);
    }

    public static int recordBytes(Cluster cluster, Topics topics) {
        return TopicPlan.recordBytes(cluster.hookTopics().stream()
                .filter(topic -> topics.partitions(topic) > 0)
                .mapToInt(topics::maxRecordBytes)
                .max()
                .orElse(0));
    }
}
