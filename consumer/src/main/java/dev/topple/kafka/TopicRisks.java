package dev.topple.kafka;

import static dev.topple.kafka.ClusterException.await;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import com.google.common.base.Suppliers;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.jspecify.annotations.Nullable;

/** Finds the settings under which one of Topple's topics would lose records sooner than the settings of Topple say. */
public final class TopicRisks {
    static final int SAFE_REPLICAS = 3;
    static final int SAFE_IN_SYNC = 2;

    private static final String OFFSETS_REPLICAS = "offsets.topic.replication.factor";

    /** A setting of a topic, and the value that it should have. */
    public record Risk(String setting, String found, String wanted) {
        public String describe() {
            return "its " + setting + " is " + found + ", and should be " + wanted;
        }
    }

    private final Cluster cluster;
    private final Admin admin;
    private final Topics topics;
    private final Supplier<Integer> wantedReplicas = Suppliers.memoize(this::countReplicas);

    public TopicRisks(Cluster cluster, Admin admin) {
        this.cluster = cluster;
        this.admin = admin;
        topics = new Topics(admin);
    }

    /** None if the topic does not exist. */
    public List<Risk> of(TopicPlan plan) {
        TopicDescription topic = topics.describe(List.of(plan.name())).get(plan.name());
        if (topic == null) {
            return List.of();
        }
        Config config = topics.config(plan.name());
        List<Risk> risks = new ArrayList<>(ofRetention(plan, config));
        // A copy of the graph that has missed a removal fails its proof and is read again, so nothing is lost by that.
        risks.removeIf(risk -> plan.name().equals(cluster.changelog())
                && risk.setting().equals(TopicConfig.DELETE_RETENTION_MS_CONFIG));
        int replicas = topic.partitions().stream()
                .mapToInt(partition -> partition.replicas().size())
                .min()
                .orElse(0);
        if (replicas < wantedReplicas()) {
            risks.add(new Risk("replication factor", String.valueOf(replicas), String.valueOf(wantedReplicas())));
        }
        String inSync = value(config, TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG);
        if (inSync != null && replicas >= SAFE_REPLICAS && Integer.parseInt(inSync) < SAFE_IN_SYNC) {
            risks.add(new Risk(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG, inSync, String.valueOf(SAFE_IN_SYNC)));
        }
        if (replicas > 1 && "true".equals(value(config, TopicConfig.UNCLEAN_LEADER_ELECTION_ENABLE_CONFIG))) {
            risks.add(new Risk(TopicConfig.UNCLEAN_LEADER_ELECTION_ENABLE_CONFIG, "true", "false"));
        }
        return risks;
    }

    static List<Risk> ofRetention(TopicPlan plan, Config config) {
        List<Risk> risks = new ArrayList<>();
        plan.config().forEach((setting, wanted) -> {
            String found = value(config, setting);
            boolean risky = found != null
                    && switch (setting) {
                        case TopicConfig.CLEANUP_POLICY_CONFIG -> !found.equals(wanted);
                        // Unsigned, because -1 stands for no limit.
                        case TopicConfig.RETENTION_MS_CONFIG,
                                TopicConfig.RETENTION_BYTES_CONFIG,
                                TopicConfig.DELETE_RETENTION_MS_CONFIG ->
                            Long.compareUnsigned(Long.parseLong(found), Long.parseLong(wanted)) < 0;
                        default -> false;
                    };
            if (risky) {
                risks.add(new Risk(setting, requireNonNull(found), wanted));
            }
        });
        return risks;
    }

    /** As the settings say, or else three, or as many as the cluster has brokers. */
    int wantedReplicas() {
        return wantedReplicas.get();
    }

    /** A broker that is down is not listed, but other things still tell of it. */
    private int countReplicas() {
        Integer chosen = cluster.topics().replication();
        if (chosen != null) {
            return chosen;
        }
        Collection<Node> live = await(admin.describeCluster().nodes());
        Set<Integer> known = live.stream().map(Node::id).collect(toCollection(HashSet::new));
        if (known.size() >= SAFE_REPLICAS) {
            return SAFE_REPLICAS;
        }
        topics.describe(cluster.hookTopics()).values().stream()
                .flatMap(topic -> topic.partitions().stream())
                .forEach(partition -> partition.replicas().forEach(replica -> known.add(replica.id())));
        ifTold(admin.describeCluster(new DescribeClusterOptions().includeFencedBrokers(true))
                        .nodes())
                .ifPresent(registered -> registered.forEach(broker -> known.add(broker.id())));
        ConfigResource broker = new ConfigResource(
                ConfigResource.Type.BROKER, live.iterator().next().idString());
        int expected = ifTold(admin.describeConfigs(List.of(broker)).all())
                .map(configs -> value(requireNonNull(configs.get(broker)), OFFSETS_REPLICAS))
                .map(Integer::parseInt)
                .orElse(0);
        return Math.min(SAFE_REPLICAS, Math.max(known.size(), expected));
    }

    /** Empty if the broker is too old for the question, or Topple has no right to ask it. */
    private static <T> Optional<T> ifTold(Future<T> answer) {
        try {
            return Optional.of(await(answer));
        } catch (UnsupportedVersionException | AuthorizationException | InvalidRequestException e) {
            return Optional.empty();
        }
    }

    private static @Nullable String value(Config config, String setting) {
        ConfigEntry entry = config.get(setting);
        return entry == null ? null : entry.value();
    }
}
