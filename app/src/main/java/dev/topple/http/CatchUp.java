package dev.topple.http;

import dev.topple.kafka.Cluster;
import dev.topple.kafka.Estate;
import dev.topple.kafka.Offsets;
import dev.topple.kafka.Topics;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Learns from the group's offsets and the graph's bookmark when an estate has applied all that its topics held at the start. Writes nothing. */
final class CatchUp implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(200);

    private final Cluster cluster;
    private final Admin admin;
    private final Offsets offsets;
    private final KafkaConsumer<byte[], byte[]> reader;

    CatchUp(Cluster cluster) {
        this.cluster = cluster;
        admin = cluster.admin();
        offsets = new Offsets(cluster, admin);
        reader = cluster.consumer();
    }

    /** First intake must pass the end of its inputs, and then the graph the end that the journal has by then. */
    boolean await(Estates only, int journalPartition, Dispatch patience) {
        String estate = only.names().get(0);
        List<String> inputs = Stream.concat(
                        cluster.estates().stream()
                                .filter(each -> each.name().equals(estate))
                                .map(Estate::hookTopics)
                                .flatMap(List::stream),
                        Stream.of(cluster.topics().commands()))
                .toList();
        if (!await(offsets.ends(new Topics(admin).partitionsOf(inputs)), patience)) {
            return false;
        }
        TopicPartition journal = new TopicPartition(cluster.topics().journal(), journalPartition);
        long end = offsets.end(journal);
        return await(Map.of(journal, end), patience)
                && patience.await(
                        () -> only.one(new HasApplied(end), "an answer").value());
    }

    private boolean await(Map<TopicPartition, Long> targets, Dispatch patience) {
        Map<TopicPartition, Long> ends = new HashMap<>(targets);
        return patience.await(() -> {
            Map<TopicPartition, Long> committed = offsets.committed();
            ends.entrySet()
                    .removeIf(end -> isEmpty(end.getKey(), committed.getOrDefault(end.getKey(), 0L), end.getValue()));
            return ends.isEmpty();
        });
    }

    /** The group's offset passes records that only wait their turn, as they do behind a huge cascade. */
    record HasApplied(long offset) implements Question<Boolean> {
        @Override
        public Boolean answer(Snapshot estate) {
            return estate.backend().service().queries().hasApplied(estate.name(), offset);
        }
    }

    /** Markers, aborted records and expired ones take up offsets that the group never commits. */
    private boolean isEmpty(TopicPartition partition, long from, long end) {
        if (from >= end) {
            return true;
        }
        reader.assign(List.of(partition));
        reader.seek(partition, from);
        List<ConsumerRecord<byte[], byte[]>> records = reader.poll(POLL).records(partition);
        return (records.isEmpty() ? reader.position(partition) : records.get(0).offset()) >= end;
    }

    @Override
    public void close() {
        try (admin) {
            reader.close();
        }
    }
}
