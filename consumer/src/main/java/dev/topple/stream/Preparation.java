package dev.topple.stream;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import dev.topple.kafka.BrokerVersion;
import dev.topple.kafka.Cluster;
import dev.topple.kafka.ClusterException;
import dev.topple.kafka.ClusterHistory;
import dev.topple.kafka.CommandSender;
import dev.topple.kafka.Estate;
import dev.topple.kafka.EstateRegistry;
import dev.topple.kafka.Layout;
import dev.topple.kafka.Offsets;
import dev.topple.kafka.TopicPlan;
import dev.topple.kafka.TopicReader;
import dev.topple.kafka.TopicSettings;
import dev.topple.kafka.TopicSetup;
import dev.topple.kafka.Topics;
import dev.topple.model.command.Action;
import dev.topple.recovery.RebuildPlanner;
import dev.topple.storage.Rows;
import dev.topple.storage.Space;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupNotEmptyException;
import org.apache.kafka.common.errors.UnknownMemberIdException;

/**
 * Gets the cluster and the state folder ready for a run. It first refuses what it must, and only then changes anything:
 * it makes the topics, and deals with each that is no longer the one that Topple knew by that name.
 */
final class Preparation {
    /** Every running instance notices a new topic within seconds, and leaves the group. */
    private static final Duration OTHERS_STOP_WITHIN = Duration.ofMinutes(1);

    private static final int FIRST_RECORDS = 1000;

    private final Cluster cluster;
    private final TopicSettings names;
    private final Admin admin;
    private final Topics topics;
    private final Offsets offsets;
    private final Membership membership;

    Preparation(Cluster cluster, Admin admin, Membership membership) {
        this.cluster = cluster;
        this.admin = admin;
        this.membership = membership;
        names = cluster.topics();
        topics = new Topics(admin);
        offsets = new Offsets(cluster, admin);
    }

    /** The hook topics must exist. */
    Layout run(StateFolder folder, String rules) {
        BrokerVersion.check(admin);
        membership.checkOthersAgree(StreamsProperties.sessionTimeout(cluster));
        Map<String, String> found = topics.ids(cluster.allTopics());
        ClusterHistory history =
                found.containsKey(names.estates()) ? ClusterHistory.of(cluster) : ClusterHistory.none(cluster);
        boolean usedBefore = hasRecords(names.journal()) || hasRecords(cluster.changelog());
        folder.requireOwn(found, history);
        refuseCopy(found, history);
        Set<String> lost = lost(found, history, usedBefore);
        refuseLossOfGraph(lost, history);

        TopicSetup setup = new TopicSetup(cluster, admin);
        List<String> mended = new ArrayList<>();
        setup.ensure(TopicPlan.estates(names)).ifPresent(mended::add);
        List<String> estates = new EstateRegistry(cluster).register();
        int recordBytes = Layout.recordBytes(cluster, topics);
        for (TopicPlan plan : TopicPlan.all(cluster, estates.size(), recordBytes)) {
            if (!plan.name().equals(names.estates())) {
                setup.ensure(plan).filter(alert -> !lost.contains(plan.name())).ifPresent(mended::add);
            }
        }
        Layout layout = new Layout(estates, recordBytes, topics.awaitIds(cluster.allTopics()));

        rewindNewInputs(lost, layout);
        raiseAlerts(layout, lost, history, mended);
        if (usedBefore && history.isEmpty()) {
            history.noteRules(ClusterHistory.UNKNOWN);
        }
        history.noteRules(rules);
        history.noteIds(Maps.toMap(
                Sets.filter(lost, topic -> history.idsOf(topic).isEmpty()), topic -> ClusterHistory.UNKNOWN));
        history.noteIds(layout.topicIds());
        folder.tieTo(layout);
        return layout;
    }

    private boolean hasRecords(String topic) {
        return offsets.ends(offsets.partitionsOf(topic)).values().stream().anyMatch(end -> end > 0);
    }

    /** The topics that lack their past, and that no earlier start has dealt with. */
    private Set<String> lost(Map<String, String> found, ClusterHistory history, boolean usedBefore) {
        Set<String> lost = new LinkedHashSet<>();
        for (String topic : cluster.allTopics()) {
            Set<String> known = history.idsOf(topic);
            if (known.isEmpty() ? usedBefore && !found.containsKey(topic) : !known.contains(found.get(topic))) {
                lost.add(topic);
            }
        }
        // A broker may have made the journal again by itself, before its first id was noted or after the note was lost.
        if (history.idsOf(names.journal()).isEmpty()
                && offsets.partitionsOf(cluster.changelog()).stream().anyMatch(this::isOlderThanItsJournal)) {
            lost.add(names.journal());
        }
        return lost;
    }

    /** An entity's record has the timestamp of the journal record that wrote it, or a later one. */
    private boolean isOlderThanItsJournal(TopicPartition changelog) {
        TopicPartition journal = new TopicPartition(names.journal(), changelog.partition());
        OptionalLong graphBegan = earliest(changelog, record -> Rows.isIn(Space.NODES, record.key()));
        if (graphBegan.isEmpty()) {
            return false;
        }
        return !offsets.partitionsOf(names.journal()).contains(journal)
                || (offsets.start(journal) == 0
                        && graphBegan.getAsLong()
                                < earliest(journal, record -> true).orElse(Long.MAX_VALUE));
    }

    /** Of the first few records that fit, since several threads write them and their timestamps are not quite in order. */
    private OptionalLong earliest(TopicPartition partition, Predicate<ConsumerRecord<byte[], byte[]>> fits) {
        try (TopicReader reader = TopicReader.toEnd(TopicReader.oneByOne(cluster), List.of(partition))) {
            return Streams.stream(reader)
                    .filter(fits)
                    .limit(FIRST_RECORDS)
                    .mapToLong(ConsumerRecord::timestamp)
                    .min();
        }
    }

    /** In a mirror every offset differs, so Topple would take the hook topics for new ones and apply them again. */
    private void refuseCopy(Map<String, String> found, ClusterHistory history) {
        Set<String> known = history.idsOf(names.estates());
        if (!known.isEmpty() && !known.contains(found.get(names.estates()))) {
            throw new ClusterException(
                    "Cannot use the topic " + names.estates() + ": it is a copy, so the offsets that Topple has stored"
                            + " do not hold here. Start afresh under another applicationId and topics.prefix, and run 'topple backfill'.");
        }
    }

    /** The local copies may then be all that is left of the graph, so they stay. */
    private void refuseLossOfGraph(Set<String> lost, ClusterHistory history) {
        long start = offsets.starts(offsets.partitionsOf(names.journal())).values().stream()
                .max(Long::compare)
                .orElse(0L);
        if (lost.contains(cluster.changelog())
                && (start > 0 || lost.contains(names.journal()) || history.wasReplaced(names.journal()))) {
            throw RebuildPlanner.journalIsNotWhole("the lost " + cluster.changelog(), names.journal(), start);
        }
    }

    /** A running instance may have committed an offset of the old topic, which would skip the new one's first records. */
    private void rewindNewInputs(Set<String> lost, Layout layout) {
        List<String> inputs = lost.stream()
                .filter(topic ->
                        topic.equals(names.journal()) || cluster.inputTopics().contains(topic))
                .toList();
        BooleanSupplier isDone = () -> {
            ClusterHistory now = ClusterHistory.of(cluster);
            return inputs.stream().allMatch(topic -> now.idsOf(topic).contains(layout.topicId(topic)));
        };
        while (!inputs.isEmpty() && !isDone.getAsBoolean()) {
            if (membership.awaitEmpty(OTHERS_STOP_WITHIN, isDone)) {
                try {
                    offsets.commit(offsets.starts(topics.partitionsOf(inputs)));
                    return;
                } catch (UnknownMemberIdException | GroupNotEmptyException e) {
                    // Another instance was quicker, and has joined the group.
                }
            } else if (!isDone.getAsBoolean()) {
                throw new ClusterException("Cannot start over in " + inputs
                        + ", made anew: another instance still runs. Stop them all, and start again.");
            }
        }
    }

    /** They go through the journal into each estate's graph, where they last until they are cleared. */
    private void raiseAlerts(Layout layout, Set<String> lost, ClusterHistory history, List<String> mended) {
        ListMultimap<String, Action.Alert> alerts = ArrayListMultimap.create();
        for (Estate estate : cluster.estates()) {
            mended.forEach(text -> alerts.put(estate.name(), new Action.Alert(text, false)));
            for (String topic : lost) {
                // An output that has been turned on or renamed is new, and not lost.
                boolean isNew =
                        history.idsOf(topic).isEmpty() && (!history.isEmpty() || topic.equals(names.documents()));
                if (!isNew) {
                    alertFor(topic, estate).ifPresent(alert -> alerts.put(estate.name(), alert));
                }
            }
        }
        if (!alerts.isEmpty()) {
            try (CommandSender sender = new CommandSender(cluster)) {
                Multimaps.filterKeys(alerts, layout.estates()::contains)
                        .forEach((estate, alert) -> sender.send(estate, Housekeeping.command(alert)));
            }
        }
    }

    /** A lost changelog gets its alert from the task that rebuilds the graph. */
    private Optional<Action.Alert> alertFor(String topic, Estate estate) {
        String lost = "The topic " + topic + " was deleted and made again, so ";
        String prune = " Run 'topple backfill' with --prune.";
        if (estate.hookTopics().contains(topic)) {
            return Optional.of(new Action.Alert(
                    lost + "records that were still unread are lost, and deletes may be missing." + prune, true));
        } else if (topic.equals(names.journal())) {
            return Optional.of(new Action.Alert(
                    lost
                            + "the graph can no longer be replayed or rebuilt, and records that it had yet to apply are lost."
                            + prune,
                    true));
        } else if (topic.equals(names.commands())) {
            return Optional.of(
                    new Action.Alert(lost + "commands that were under way have stopped. Give them again.", false));
        } else if (topic.equals(names.estates())) {
            return Optional.of(new Action.Alert(
                    lost + "a replay no longer knows which records were skipped. Check the graph with 'topple verify'.",
                    false));
        } else if (topic.equals(names.deadLetters())) {
            return Optional.of(new Action.Alert(
                    lost + "its dead letters can no longer be retried. 'topple replay --dead-letters FILE' lists them.",
                    false));
        } else if (names.outputs().contains(topic)) {
            return Optional.of(new Action.Alert(
                    lost + "consumers may have missed events. Run 'topple republish', and again with --deleted-since.",
                    false));
        }
        return Optional.empty();
    }
}
