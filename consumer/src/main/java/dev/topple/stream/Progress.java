package dev.topple.stream;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.topple.kafka.Cluster;
import dev.topple.kafka.TopicReader;
import dev.topple.kafka.Topics;
import dev.topple.pipeline.Positions;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Watches how far the group has come: how many records each estate has yet to apply, and whether input waits while
 * nothing is committed. It asks the broker and the committed graph, so it tells the truth while the stream threads are stuck.
 */
final class Progress implements AutoCloseable {
    private static final Duration PROBE = Duration.ofMillis(200);

    /** Input has waited in this partition, and the group's offset there has not moved, for this long. */
    record Stall(TopicPartition partition, Duration duration) {}

    /** @param since when the offset last moved, or when nothing last waited behind it */
    private record Mark(long offset, long since) {}

    /** Once the graph has applied the journal up to {@code journalEnd}, it has had its inputs up to these offsets. */
    private record Sample(Map<TopicPartition, Long> inputs, long journalEnd) {}

    private final Surroundings around;
    private final Cluster cluster;
    private final Queries queries;
    private final KafkaConsumer<byte[], byte[]> reader;
    private final Map<TopicPartition, Mark> marks = new HashMap<>();

    /** Up to where a partition is known to hold no record beyond the group's offset. */
    private final Map<TopicPartition, Long> emptyUpTo = new HashMap<>();

    private final Map<String, Sample> samples = new HashMap<>();
    private final Map<String, Map<TopicPartition, Long>> passed = new HashMap<>();
    private final Map<String, Long> lags = new ConcurrentHashMap<>();
    private volatile @Nullable Stall stall;

    Progress(Surroundings around, Queries queries) {
        this.around = around;
        this.queries = queries;
        cluster = around.settings().cluster();
        reader = TopicReader.oneByOne(cluster).consumer();
    }

    /** The records of the hook topics and the commands that this instance's estates have yet to apply. */
    long lag() {
        return lags.values().stream().mapToLong(Long::longValue).sum();
    }

    /** The longest wait, if it has lasted long enough to be a stall. */
    Optional<Stall> stall() {
        return Optional.ofNullable(stall);
    }

    synchronized void look(Map<String, TopicDescription> topics) {
        List<TopicPartition> partitions = Stream.concat(
                        cluster.inputTopics().stream(),
                        Stream.of(cluster.topics().journal()))
                .flatMap(topic -> Stream.ofNullable(topics.get(topic)))
                .flatMap(Topics::partitionsOf)
                .toList();
        // Offsets come before ends, so that the journal's end covers all that intake has committed.
        Map<TopicPartition, Long> committed = around.offsets().committed();
        Map<TopicPartition, Long> starts = around.offsets().starts(partitions);
        Map<TopicPartition, Long> ends = around.offsets().ends(partitions);
        long now = System.nanoTime();
        Map<TopicPartition, Long> reached = new HashMap<>();
        Stall longest = null;
        for (TopicPartition partition : partitions) {
            long offset = Math.max(requireNonNull(starts.get(partition)), committed.getOrDefault(partition, 0L));
            long end = requireNonNull(ends.get(partition));
            Mark mark = marks.get(partition);
            boolean moved = mark == null || mark.offset() != offset;
            long next = moved ? offset : firstRecord(partition, offset, end);
            reached.put(partition, next);
            if (mark == null || moved || next >= end) {
                marks.put(partition, new Mark(offset, now));
            } else if (longest == null
                    || now - mark.since() > longest.duration().toNanos()) {
                longest = new Stall(partition, Duration.ofNanos(now - mark.since()));
            }
        }
        stall = longest != null
                        && longest.duration().compareTo(around.settings().stallAfter()) >= 0
                ? longest
                : null;
        around.layout().estates().forEach(estate -> measureLag(estate, reached, starts, ends));
    }

    /** Markers and aborted records take up offsets that the group may never commit. An open transaction counts as a record. */
    private long firstRecord(TopicPartition partition, long offset, long end) {
        long from = Math.max(offset, emptyUpTo.getOrDefault(partition, 0L));
        if (from >= end) {
            return from;
        }
        reader.assign(List.of(partition));
        reader.seek(partition, from);
        List<ConsumerRecord<byte[], byte[]>> records = reader.poll(PROBE).records(partition);
        long next =
                records.isEmpty() ? reader.position(partition) : records.get(0).offset();
        emptyUpTo.put(partition, next);
        return next;
    }

    private void measureLag(
            String estate,
            Map<TopicPartition, Long> reached,
            Map<TopicPartition, Long> starts,
            Map<TopicPartition, Long> ends) {
        if (queries.owner(estate)
                .filter(owner -> !owner.equals(around.settings().advertised()))
                .isPresent()) {
            lags.remove(estate);
            return;
        }
        TopicPartition journal = new TopicPartition(
                cluster.topics().journal(), around.layout().estates().indexOf(estate));
        Map<TopicPartition, Long> inputs = Maps.filterKeys(reached, partition -> isInputOf(estate, partition.topic()));
        Map<TopicPartition, Long> applied = passed.computeIfAbsent(estate, unused -> new HashMap<>());
        try {
            Sample sample =
                    samples.computeIfAbsent(estate, unused -> new Sample(inputs, ends.getOrDefault(journal, 0L)));
            if (reached.getOrDefault(journal, 0L) >= sample.journalEnd()
                    && queries.hasApplied(estate, sample.journalEnd())) {
                // This covers what leaves no position in the graph: markers, and the commands of other estates.
                samples.remove(estate);
                sample.inputs().forEach((partition, offset) -> applied.merge(partition, offset, Math::max));
            }
            queries.read(
                            estate,
                            engine -> Map.copyOf(Maps.toMap(
                                    inputs.keySet(),
                                    partition -> 1
                                            + new Positions(engine.state())
                                                    .lastApplied(
                                                            partition.topic(),
                                                            around.layout().topicId(partition.topic()),
                                                            partition.partition()))))
                    .forEach((partition, offset) -> applied.merge(partition, offset, Math::max));
        } catch (Queries.Unavailable e) {
            // What was last known of the graph stands.
        }
        // Before anything is known of the graph, it is only certain that it lacks what intake has not read.
        Map<TopicPartition, Long> known = applied.isEmpty() ? inputs : applied;
        long lag = 0;
        for (TopicPartition partition : inputs.keySet()) {
            lag += Math.max(
                    0,
                    ends.getOrDefault(partition, 0L)
                            - Math.max(starts.getOrDefault(partition, 0L), known.getOrDefault(partition, 0L)));
        }
        lags.put(estate, lag);
    }

    private boolean isInputOf(String estate, String topic) {
        return topic.equals(cluster.topics().commands())
                || cluster.estates().stream()
                        .anyMatch(each ->
                                each.name().equals(estate) && each.hookTopics().contains(topic));
    }

    @Override
    public synchronized void close() {
        reader.close(CloseOptions.timeout(Duration.ZERO));
    }
}
