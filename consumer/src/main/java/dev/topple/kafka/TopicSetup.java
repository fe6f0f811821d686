package dev.topple.kafka;

import static dev.topple.kafka.ClusterException.await;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidPartitionsException;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.TopicExistsException;

/**
 * Makes Topple's own topics as they must be. It is safe for several instances to do so at once. Kafka counts a missing
 * right as an {@link InvalidConfigurationException} too.
 */
public final class TopicSetup {
    private final Admin admin;
    private final Topics topics;
    private final Supplier<Integer> replicas;

    public TopicSetup(Cluster cluster, Admin admin) {
        this.admin = admin;
        topics = new Topics(admin);
        replicas = Suppliers.memoize(new TopicRisks(cluster, admin)::wantedReplicas);
    }

    /** Returns an alert if the topic was there with settings under which it loses records. Those are now put right. */
    @CanIgnoreReturnValue
    public Optional<String> ensure(TopicPlan plan) {
        try {
            if (topics.partitions(plan.name()) == 0 && create(plan, new CreateTopicsOptions())) {
                return Optional.empty();
            }
            return adjust(plan);
        } catch (PolicyViolationException | InvalidConfigurationException e) {
            throw new ClusterException("Cannot set up the topic " + plan.name() + ": " + e.getMessage()
                    + " Create it and grant access as 'topple doctor' shows.");
        }
    }

    /** Asks the broker, and creates nothing. */
    boolean mayCreate(TopicPlan plan) {
        try {
            create(plan, new CreateTopicsOptions().validateOnly(true));
            return true;
        } catch (PolicyViolationException | InvalidConfigurationException | ClusterException e) {
            return false;
        }
    }

    /** Returns false if another instance, or a broker that creates topics on demand, was quicker. */
    @CanIgnoreReturnValue
    private boolean create(TopicPlan plan, CreateTopicsOptions options) {
        Map<String, String> config = new HashMap<>(plan.config());
        if (replicas.get() >= TopicRisks.SAFE_REPLICAS) {
            config.put(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG, String.valueOf(TopicRisks.SAFE_IN_SYNC));
        }
        try {
            return create(plan, config, options);
        } catch (PolicyViolationException | InvalidConfigurationException | InvalidRequestException e) {
            // Some hosted brokers, such as MSK Serverless, keep these settings to themselves.
            config.keySet().removeAll(TopicPlan.OPTIONAL);
            return create(plan, config, options);
        }
    }

    private boolean create(TopicPlan plan, Map<String, String> config, CreateTopicsOptions options) {
        try {
            NewTopic topic =
                    new NewTopic(plan.name(), plan.partitions(), replicas.get().shortValue()).configs(config);
            await(admin.createTopics(List.of(topic), options).all());
            return true;
        } catch (TopicExistsException e) {
            return false;
        } catch (InvalidReplicationFactorException e) {
            throw new ClusterException("Cannot create the topic " + plan.name() + " with " + replicas.get()
                    + " replicas: too few brokers are up. Start the others, or set topics.replication.");
        }
    }

    private Optional<String> adjust(TopicPlan plan) {
        int partitions = topics.partitions(plan.name());
        if (partitions == 0) {
            // It was made a moment ago, and this broker has yet to hear of it.
            return Optional.empty();
        }
        if (plan.exactPartitions() && partitions > plan.partitions()) {
            throw new ClusterException("Cannot use the topic " + plan.name() + ": it has " + partitions
                    + " partitions, and must have " + plan.partitions() + ". Create it as 'topple doctor' shows.");
        }
        if (plan.exactPartitions() && partitions < plan.partitions()) {
            try {
                await(admin.createPartitions(Map.of(plan.name(), NewPartitions.increaseTo(plan.partitions())))
                        .all());
            } catch (InvalidPartitionsException e) {
                // Another instance was quicker.
            }
        }
        if (topics.maxRecordBytes(plan.name()) < plan.recordBytes()) {
            set(plan, List.of(TopicConfig.MAX_MESSAGE_BYTES_CONFIG));
        }
        return keepRecords(plan, TopicRisks.ofRetention(plan, topics.config(plan.name())));
    }

    private Optional<String> keepRecords(TopicPlan plan, List<TopicRisks.Risk> risks) {
        List<TopicRisks.Risk> vital = risks.stream()
                .filter(risk -> plan.vital().contains(risk.setting()))
                .toList();
        String found = vital.stream().map(TopicRisks.Risk::describe).collect(joining("; "));
        if (!vital.isEmpty() && !trySet(plan, Lists.transform(vital, TopicRisks.Risk::setting))) {
            throw new ClusterException("Cannot use the topic " + plan.name() + ": it would lose records, since " + found
                    + ". Change that, or let Topple do so, as 'topple doctor' shows.");
        }
        if (risks.stream().anyMatch(risk -> risk.setting().equals(TopicConfig.DELETE_RETENTION_MS_CONFIG))) {
            trySet(plan, List.of(TopicConfig.DELETE_RETENTION_MS_CONFIG));
        }
        return vital.isEmpty()
                ? Optional.empty()
                : Optional.of("The topic " + plan.name() + " could lose records: " + found
                        + ". Topple has changed that. Check whether anything has expired, with 'topple verify'"
                        + " or, for an output, 'topple republish'.");
    }

    @CanIgnoreReturnValue
    private boolean trySet(TopicPlan plan, List<String> settings) {
        try {
            set(plan, settings);
            return true;
        } catch (PolicyViolationException | InvalidConfigurationException | InvalidRequestException e) {
            return false;
        }
    }

    private void set(TopicPlan plan, List<String> settings) {
        List<AlterConfigOp> changes = Lists.transform(
                settings,
                setting -> new AlterConfigOp(
                        new ConfigEntry(setting, plan.config().get(setting)), AlterConfigOp.OpType.SET));
        await(admin.incrementalAlterConfigs(Map.of(Topics.resource(plan.name()), changes))
                .all());
    }
}
