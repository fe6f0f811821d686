package dev.topple.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterators;
import dev.topple.kafka.Cluster;
import dev.topple.kafka.ClusterException;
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
import dev.topple.storage.KeyValues;
import dev.topple.storage.MemoryKeyValues;
import dev.topple.store.CompressedKeyValues;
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
            if (!isUnread && !waitsInJournal(source, layout)) {
                throw cannot(source, "it has been applied already, or has expired.");
            }
            skips.add(new DeadLetter(
                    empty, new Refusal(Refusal.Reason.SKIPPED, "", user + " had Topple skip this record.")));
        }
        if (isUnread) {
            copyUpTo(empty, unread, layout);
            offsets.commit(Map.of(partition, source.offset() + 1));
        }
    }

    private boolean waitsInJournal(Source source, Layout layout) {
        for (int estate = 0; estate < layout.estates().size(); estate++) {
            TopicPartition journal = new TopicPartition(cluster.topics().journal(), estate);
            try (TopicReader waiting = TopicReader.toEnd(cluster, List.of(journal))) {
                waiting.seek(journal, firstWaiting(journal));
                if (Iterators.any(
                        waiting,
                        record -> JournalEntry.of(record).input().source().equals(source))) {
                    return true;
                }
            }
        }
        return false;
    }

    /** The group's offset may be past records that wait their turn, so the graph's bookmark is asked first. */
    private long firstWaiting(TopicPartition journal) {
        TopicPartition changelog = new TopicPartition(cluster.changelog(), journal.partition());
        KeyValues last = new MemoryKeyValues();
        TopicReader.last(
                        cluster,
                        changelog,
                        offsets.start(changelog),
                        offsets.end(changelog),
                        record -> Bookmark.isKey(record.key()))
                .ifPresent(record -> last.put(record.key(), record.value()));
        Bookmark bookmark = Bookmark.in(new CompressedKeyValues(last));
        return bookmark == null ? offsets.settled(journal) : bookmark.next();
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
