package dev.topple.kafka;

import static dev.topple.kafka.ClusterException.await;
import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.InvalidPartitionsException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** Looks at topics, and makes Topple's own ones as they must be. It is safe for several instances to do so at once. */
public final class Topics {
    private final Admin admin;
    private final @Nullable Integer replication;

    public Topics(Admin admin, TopicSettings settings) {
        this.admin = admin;
        this.replication = settings.replication();
    }

    /** 0 if there is no such topic. */
    public int partitions(String topic) {
        try {
            return requireNonNull(await(admin.describeTopics(List.of(topic)).allTopicNames())
                            .get(topic))
                    .partitions()
                    .size();
        } catch (UnknownTopicOrPartitionException e) {
            return 0;
        } catch (TopicAuthorizationException e) {
            throw new TopicAuthorizationException(Set.of(topic));
        }
    }

    public List<TopicPartition> partitionsOf(Collection<String> topics) {
        return topics.stream()
                .flatMap(topic -> IntStream.range(0, partitions(topic))
                        .mapToObj(partition -> new TopicPartition(topic, partition)))
                .toList();
    }

    public Config config(String topic) {
        ConfigResource resource = resource(topic);
        try {
            return requireNonNull(
                    await(admin.describeConfigs(List.of(resource)).all()).get(resource));
        } catch (TopicAuthorizationException e) {
            throw new TopicAuthorizationException(Set.of(topic));
        }
    }

    public int maxRecordBytes(String topic) {
        return Integer.parseInt(
                config(topic).get(TopicConfig.MAX_MESSAGE_BYTES_CONFIG).value());
    }

    public void ensure(TopicPlan plan) {
        try {
            int partitions = partitions(plan.name());
            if (partitions == 0) {
                create(plan, new CreateTopicsOptions());
            } else {
                adjust(plan, partitions);
            }
        } catch (TopicAuthorizationException | PolicyViolationException e) {
            throw new ClusterException("Cannot set up the topic " + plan.name() + ": " + e.getMessage()
                    + " Create it and grant access as 'topple doctor' shows.");
        }
    }

    /** Asks the broker, and creates nothing. */
    boolean mayCreate(TopicPlan plan) {
        try {
            create(plan, new CreateTopicsOptions().validateOnly(true));
            return true;
        } catch (TopicAuthorizationException | PolicyViolationException e) {
            return false;
        }
    }

    private void create(TopicPlan plan, CreateTopicsOptions options) {
        int replicas = replication != null
                ? replication
                : Math.min(3, await(admin.describeCluster().nodes()).size());
        try {
            await(admin.createTopics(
                            List.of(new NewTopic(plan.name(), plan.partitions(), (short) replicas)
                                    .configs(plan.config())),
                            options)
                    .all());
        } catch (TopicExistsException e) {
            // Another instance was quicker.
        }
    }

    private void adjust(TopicPlan plan, int partitions) {
        if (plan.exactPartitions() && partitions > plan.partitions()) {
            throw new ClusterException("Cannot use the topic " + plan.name() + ": it has " + partitions
                    + " partitions, and must have " + plan.partitions() + ". Create it as 'topple doctor' shows.");
        }
        Config config = config(plan.name());
        String policy = plan.config().get(TopicConfig.CLEANUP_POLICY_CONFIG);
        if (plan.exactPartitions()
                && !config.get(TopicConfig.CLEANUP_POLICY_CONFIG).value().equals(policy)) {
            throw new ClusterException("Cannot use the topic " + plan.name()
                    + ": it would lose records. Set its cleanup.policy to " + policy + ".");
        }
        if (plan.exactPartitions() && partitions < plan.partitions()) {
            try {
                await(admin.createPartitions(Map.of(plan.name(), NewPartitions.increaseTo(plan.partitions())))
                        .all());
            } catch (InvalidPartitionsException e) {
                // Another instance was quicker.
            }
        }

        if (Integer.parseInt(config.get(TopicConfig.MAX_MESSAGE_BYTES_CONFIG).value()) < plan.recordBytes()) {
            AlterConfigOp raise = new AlterConfigOp(
                    new ConfigEntry(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, String.valueOf(plan.recordBytes())),
                    AlterConfigOp.OpType.SET);
            await(admin.incrementalAlterConfigs(Map.of(resource(plan.name()), List.of(raise)))
                    .all());
        }
    }

    private static ConfigResource resource(String topic) {
        return new ConfigResource(ConfigResource.Type.TOPIC, topic);
    }
}
