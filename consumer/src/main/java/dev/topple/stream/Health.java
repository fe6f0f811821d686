package dev.topple.stream;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Sets;
import dev.topple.kafka.Cluster;
import dev.topple.kafka.TopicPlan;
import dev.topple.kafka.TopicRisks;
import dev.topple.kafka.Topics;
import dev.topple.model.entity.Source;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.streams.KafkaStreams;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks at the cluster from outside the stream threads, and says what keeps a run from doing its job. */
final class Health implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Health.class);

    private final Surroundings around;
    private final Cluster cluster;
    private final Admin admin;
    private final Topics topics;
    private final Progress progress;
    private final Supplier<KafkaStreams.State> streamsState;

    private volatile long lastLook = System.nanoTime();
    private volatile Duration stalledFor = Duration.ZERO;
    private volatile @Nullable String stall;
    private volatile List<String> risks = List.of();

    Health(Surroundings around, Admin admin, Queries queries, Supplier<KafkaStreams.State> streamsState) {
        this.around = around;
        this.admin = admin;
        this.streamsState = streamsState;
        cluster = around.settings().cluster();
        topics = new Topics(admin);
        progress = new Progress(around, queries);
    }

    List<String> alerts() {
        return Stream.concat(Stream.ofNullable(stall), risks.stream()).toList();
    }

    long lag() {
        return progress.lag();
    }

    long stalledSeconds() {
        return stalledFor.toSeconds();
    }

    /** The topics that have been deleted, or deleted and made again, since the run began. */
    Set<String> replacedTopics() {
        return Set.copyOf(
                Sets.difference(
                                around.layout().topicIds().entrySet(),
                                topics.ids(cluster.allTopics()).entrySet())
                        .stream()
                        .map(Map.Entry::getKey)
                        .toList());
    }

    /** Logs a stall once, and its end. */
    void lookAtProgress() {
        Map<String, TopicDescription> described = Map.of();
        try {
            described = topics.describe(cluster.allTopics());
            progress.look(described);
            lastLook = System.nanoTime();
            Progress.Stall current = progress.stall().orElse(null);
            note(
                    current == null ? Duration.ZERO : current.duration(),
                    current == null ? null : describe(current, described));
        } catch (KafkaException e) {
            // A partition or a group without a leader has no offsets to ask for, and nothing is committed there either.
            Duration blind = Duration.ofNanos(System.nanoTime() - lastLook);
            if (blind.compareTo(around.settings().stallAfter()) >= 0) {
                note(
                        blind,
                        "Kafka has not said for " + blind.toSeconds() + " s what has been committed: "
                                + missingReplicas(described)
                                        .orElse("check the brokers, and the replicas of __consumer_offsets."));
            }
            throw e;
        }
    }

    private void note(Duration duration, @Nullable String line) {
        if (stall == null && line != null) {
            LOG.warn("{}", line);
        } else if (stall != null && line == null) {
            LOG.info("Topple commits again.");
        }
        stalledFor = duration;
        stall = line;
    }

    /** Logs each unsafe setting of a topic once. Its alert lasts for as long as the setting does. */
    void lookAtSettings() {
        TopicRisks topicRisks = new TopicRisks(cluster, admin);
        List<String> found = new ArrayList<>();
        for (TopicPlan plan : TopicPlan.all(
                cluster, around.layout().estates().size(), around.layout().recordBytes())) {
            List<TopicRisks.Risk> ofTopic = topicRisks.of(plan);
            if (!ofTopic.isEmpty()) {
                found.add("The topic " + plan.name() + " may lose records: "
                        + ofTopic.stream().map(TopicRisks.Risk::describe).collect(joining("; "))
                        + ". Change the topic, or make topics.retention or topics.replication say what you mean.");
            }
        }
        found.stream().filter(line -> !risks.contains(line)).forEach(line -> LOG.warn("{}", line));
        risks = List.copyOf(found);
    }

    private String describe(Progress.Stall current, Map<String, TopicDescription> described) {
        return "Nothing of " + current.partition() + " has been committed for "
                + current.duration().toSeconds()
                + " s, though records wait there: "
                + missingReplicas(described).orElseGet(this::causeWithin);
    }

    private static Optional<String> missingReplicas(Map<String, TopicDescription> described) {
        return described.values().stream()
                .flatMap(topic -> missingReplicas(topic).stream())
                .findFirst();
    }

    private static Optional<String> missingReplicas(TopicDescription topic) {
        return topic.partitions().stream()
                .filter(partition -> partition.leader() == null
                        || partition.isr().size() < partition.replicas().size())
                .findFirst()
                .map(partition -> topic.name() + "-" + partition.partition() + " has only "
                        + partition.isr().size() + " of its "
                        + partition.replicas().size() + " replicas in sync"
                        + (partition.leader() == null ? ", and no leader" : "")
                        + ". Bring the brokers back, and check min.insync.replicas.");
    }

    private String causeWithin() {
        List<Source> applying = around.crashNote().current();
        if (!applying.isEmpty()) {
            return "this instance is still applying the record " + applying.get(0)
                    + ". If that never ends, stop Topple and use 'topple skip'.";
        }
        return streamsState.get() == KafkaStreams.State.RUNNING
                ? "a transaction does not finish, here or on another instance. Check the others, and the replicas of __transaction_state and __consumer_offsets."
                : "the instances are still sharing out their work, or restoring a graph.";
    }

    @Override
    public void close() {
        progress.close();
    }
}
