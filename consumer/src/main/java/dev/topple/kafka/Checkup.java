package dev.topple.kafka;

import static dev.topple.kafka.ClusterException.await;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.MemberToRemove;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.UnknownMemberIdException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.jspecify.annotations.Nullable;

/** Compares a cluster with what Topple needs of it. Each check gives the problem, or nothing. It creates no topic. */
public final class Checkup {
    /** The first to list transactions, which a quick failover needs. */
    public static final String LEAST_BROKER_VERSION = "3.0";

    public static final ImmutableSet<AclOperation> ON_HOOK_TOPICS =
            Sets.immutableEnumSet(AclOperation.READ, AclOperation.DESCRIBE_CONFIGS);
    public static final ImmutableSet<AclOperation> ON_OWN_TOPICS =
            Sets.immutableEnumSet(AclOperation.READ, AclOperation.WRITE, AclOperation.DESCRIBE_CONFIGS);

    private final Cluster cluster;
    private final Admin admin;
    private final Topics topics;

    /** Throws if the cluster cannot be reached. */
    public Checkup(Cluster cluster, Admin admin) {
        this.cluster = cluster;
        this.admin = admin;
        this.topics = new Topics(admin);
        await(admin.describeCluster().nodes());
    }

    /** The size of record that Topple's topics must take, as far as the hook topics can be seen. */
    public int recordBytes() {
        try {
            return Layout.recordBytes(cluster, topics);
        } catch (AuthorizationException e) {
            return TopicPlan.recordBytes(0);
        }
    }

    public Optional<String> hookTopic(String topic) {
        return checking(() -> topics.partitions(topic) == 0 ? "it does not exist" : deniedOn(topic, ON_HOOK_TOPICS));
    }

    public Optional<String> ownTopic(TopicPlan plan) {
        return checking(() -> {
            int partitions = topics.partitions(plan.name());
            if (partitions == 0) {
                return new TopicSetup(cluster, admin).mayCreate(plan)
                        ? null
                        : "it does not exist, and Topple may not create it";
            }
            String denied = deniedOn(plan.name(), ON_OWN_TOPICS);
            if (denied != null) {
                return denied;
            }
            if (plan.exactPartitions() && partitions != plan.partitions()) {
                return "it has " + partitions + " partitions";
            }
            List<TopicRisks.Risk> risks = new TopicRisks(cluster, admin).of(plan);
            if (!risks.isEmpty()) {
                return risks.stream().map(TopicRisks.Risk::describe).collect(joining("; "));
            }
            int bytes = topics.maxRecordBytes(plan.name());
            return bytes < plan.recordBytes() ? "its max.message.bytes is " + bytes : null;
        });
    }

    public boolean exists(String topic) {
        return checking(() -> topics.partitions(topic) == 0 ? "missing" : null).isEmpty();
    }

    /** Has a member that never joined leave the group. That takes Read, even while there is no group to describe. */
    public Optional<String> group() {
        return checking(() -> {
            try {
                await(admin.removeMembersFromConsumerGroup(
                                cluster.applicationId(),
                                new RemoveMembersFromConsumerGroupOptions(List.of(new MemberToRemove("doctor"))))
                        .all());
            } catch (KafkaException e) {
                Throwable cause = Throwables.getRootCause(e);
                if (!(cause instanceof UnknownMemberIdException || cause instanceof GroupIdNotFoundException)) {
                    throw e;
                }
            }
            return null;
        });
    }

    /** Starts a producer under an id of Topple's prefix that no instance has, which the broker soon forgets. */
    public Optional<String> transactions(Duration timeout) {
        return checking(() -> {
            await(admin.listTransactions().all());
            String key = ProducerConfig.TRANSACTION_TIMEOUT_CONFIG;
            try (KafkaProducer<byte[], byte[]> producer = cluster.with(
                            ProducerConfig.TRANSACTIONAL_ID_CONFIG, cluster.applicationId() + "-doctor")
                    .with(key, cluster.properties().getOrDefault(key, String.valueOf(timeout.toMillis())))
                    .producer()) {
                producer.initTransactions();
                return null;
            }
        });
    }

    private @Nullable String deniedOn(String topic, Set<AclOperation> needed) {
        Set<AclOperation> allowed = requireNonNull(await(admin.describeTopics(
                                        List.of(topic), new DescribeTopicsOptions().includeAuthorizedOperations(true))
                                .allTopicNames())
                        .get(topic))
                .authorizedOperations();
        return allowed == null || allowed.containsAll(needed) ? null : "denied: " + Sets.difference(needed, allowed);
    }

    private static Optional<String> checking(Supplier<@Nullable String> check) {
        try {
            return Optional.ofNullable(check.get());
        } catch (UnsupportedVersionException e) {
            return Optional.of("the broker is older than " + LEAST_BROKER_VERSION);
        } catch (KafkaException e) {
            return Optional.of(
                    Throwables.getRootCause(e) instanceof AuthorizationException
                            ? "access is denied"
                            : String.valueOf(Throwables.getRootCause(e).getMessage()));
        }
    }
}
