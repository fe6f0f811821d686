package dev.topple.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterators;
import dev.topple.kafka.Cluster;
import dev.topple.kafka.ClusterException;
import dev.topple.kafka.ClusterHistory;
import dev.topple.kafka.Intake;
import dev.topple.kafka.JournalEntry;
import dev.topple.kafka.JournalHeaders;
import dev.topple.kafka.Layout;
import dev.topple.kafka.Offsets;
import dev.topple.kafka.OutputRecords;
import dev.topple.kafka.RecordSender;
import dev.topple.kafka.Skips;
import dev.topple.kafka.TopicReader;
import dev.topple.model.entity.Source;
import dev.topple.model.hook.Refusal;
import dev.topple.model.type.Model;
import dev.topple.pipeline.DeadLetter;
import dev.topple.pipeline.Input;
import dev.topple.recovery.Bookmark;
import dev.topple.recovery.RebuildPlanner;
import dev.topple.recovery.RebuildState;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.internals.RecordHeaders;

/**
 * Has the service pass over one record, which becomes a dead letter, while no instance runs. It is for a record that ends
 * every run, as one does that is too large for the heap.
 *
 * <p>If the record is in the journal, a note is enough. If it is not, nobody may read it, so this does intake's work for
 * the records before it, puts an empty record in its place, and moves the group's offset past it.
 */
public final class Skipping {
    private final Cluster cluster;
    private final Admin admin;
    private final Offsets offsets;

    public Skipping(Cluster cluster, Admin admin) {
        this.cluster = cluster;
        this.admin = admin;
        offsets = new Offsets(cluster, admin);
    }

    /** Doing it twice does no harm. Throws a {@link ClusterException}, having changed nothing, if it cannot be done. */
    public void skip(Source source, String user) {
        TopicPartition partition = new TopicPartition(source.topic(), source.partition());
        boolean isInput = cluster.inputTopics().contains(source.topic());
        if (!isInput && !source.topic().equals(cluster.topics().journal())) {
            throw cannot(source, "Topple reads only " + cluster.inputTopics() + " and its journal.");
        }
        if (!offsets.partitionsOf(source.topic()).contains(partition) || source.offset() >= offsets.end(partition)) {
            throw cannot(source, "there is no such record.");
        }
        if (!new Membership(cluster, admin).awaitEmpty(StreamsProperties.sessionTimeout(cluster), () -> false)) {
            throw cannot(source, "Topple is running. Stop every instance first.");
        }
        Layout layout = Layout.found(cluster, admin);
        long now = System.currentTimeMillis();
        Input.Channel channel =
                source.topic().equals(cluster.topics().commands()) ? Input.Channel.COMMAND : Input.Channel.HOOK;
        Input empty = new Input(source, layout.topicId(source.topic()), 0, channel, 0, now, null, null);
        Skips skips = Skips.of(cluster);
        long unread = Math.max(offsets.start(partition), offsets.settled(partition));
        boolean isUnread = isInput && source.offset() >= unread;
        if (skips.letterFor(empty) == null) {
            requireUnapplied(empty, isUnread, layout);
            skips.add(new DeadLetter(
                    empty, new Refusal(Refusal.Reason.SKIPPED, "", user + " had Topple skip this record.")));
        }
        if (isUnread) {
            copyUpTo(empty, unread, layout);
            offsets.commit(Map.of(partition, source.offset() + 1));
        }
    }

    /** Every later replay would lack what an applied record had made, and a rebuild would delete that. */
    private void requireUnapplied(Input skipped, boolean isUnread, Layout layout) {
        Source source = skipped.source();
        boolean isPending = isUnread;
        for (int estate = 0; estate < layout.estates().size(); estate++) {
            TopicPartition journal = new TopicPartition(cluster.topics().journal(), estate);
            // The group's offset may be past records that wait their turn, or may have expired.
            Bookmark bookmark = Bookmark.lastIn(cluster, offsets, estate);
            long next = bookmark == null ? offsets.settled(journal) : bookmark.next();
            RebuildState rebuild = bookmark == null ? null : bookmark.rebuild();
            if (rebuild != null
                    && wasApplied(skipped, journal, rebuild.silentUntil())
                    && !ClusterHistory.of(cluster).hasConsent()) {
                throw cannot(
                        source,
                        "it is part of the past that is being rebuilt, so the rebuild would delete what it has made. "
                                + "If you mean that, run " + RebuildPlanner.CONSENT_COMMAND + " first.");
            }
            if (wasApplied(skipped, journal, next)) {
                throw cannot(source, "it has been applied already.");
            }
            isPending = isPending || waits(source, journal, next);
        }
        if (!isPending) {
            throw cannot(source, "it has been applied already, or has expired.");
        }
    }

    /** Intake keeps the order of a partition, so the last record that was applied from there tells. */
    private boolean wasApplied(Input skipped, TopicPartition journal, long next) {
        Source source = skipped.source();
        return TopicReader.last(TopicReader.oneByOne(cluster), journal, offsets.start(journal), next, record -> {
                    Input input = JournalEntry.of(record).input();
                    return input.source().topic().equals(source.topic())
                            && input.source().partition() == source.partition()
                            && (input.topicId() == null || input.topicId().equals(skipped.topicId()));
                })
                .map(record -> JournalEntry.of(record).input())
                // The slices of an outsize record share its offset, and nothing is applied before the last has come.
                .filter(last -> last.source().offset() > source.offset()
                        || (last.source().offset() == source.offset() && !waits(source, journal, next)))
                .isPresent();
    }

    private boolean waits(Source source, TopicPartition journal, long next) {
        try (TopicReader waiting = TopicReader.toEnd(cluster, List.of(journal))) {
            waiting.seek(journal, next);
            return Iterators.any(
                    waiting, record -> JournalEntry.of(record).input().source().equals(source));
        }
    }

    /** If this fails halfway, the journal gets some records twice, which the graph applies once. */
    private void copyUpTo(Input skipped, long from, Layout layout) {
        Source source = skipped.source();
        TopicPartition partition = new TopicPartition(source.topic(), source.partition());
        Intake intake = new Intake(cluster, layout);
        try (RecordSender sender = new RecordSender(cluster);
                TopicReader before =
                        TopicReader.between(TopicReader.oneByOne(cluster), partition, from, source.offset())) {
            before.forEachRemaining(record -> send(
                    sender,
                    layout,
                    intake,
                    intake.copy(
                            new Source(record.topic(), record.partition(), record.offset()),
                            record.timestamp(),
                            record.key(),
                            record.value(),
                            record.headers(),
                            skipped.receivedAt())));
            // A command's key, which names its estate, cannot be read either. Any estate can make the dead letter.
            byte[] key = skipped.channel() == Input.Channel.HOOK
                    ? null
                    : layout.estates().get(0).getBytes(UTF_8);
            send(sender, layout, intake, intake.copy(source, 0, key, null, new RecordHeaders(), skipped.receivedAt()));
            sender.flush();
        }
    }

    private void send(RecordSender sender, Layout layout, Intake intake, Intake.Copy copy) {
        for (Input slice : copy.slices()) {
            if (copy.estate() == null) {
                new OutputRecords(
                                cluster.topics(),
                                new Model(Map.of(), Map.of()),
                                (topic, key, value, headers) ->
                                        sender.send(new ProducerRecord<>(topic, null, key, value, headers)))
                        .deadLetter(intake.withoutEstate(slice), null, copy.ownHeaders());
            } else {
                sender.send(new ProducerRecord<>(
                        cluster.topics().journal(),
                        layout.estates().indexOf(copy.estate()),
                        slice.receivedAt(),
                        slice.key(),
                        slice.value(),
                        JournalHeaders.of(slice, copy.ownHeaders())));
            }
        }
    }

    private static ClusterException cannot(Source source, String why) {
        return new ClusterException("Cannot skip " + source + ": " + why);
    }
}
