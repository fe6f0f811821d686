package dev.topple.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import com.google.common.primitives.Longs;
import dev.topple.api.ApiException;
import dev.topple.api.DeadLetterView;
import dev.topple.kafka.Cluster;
import dev.topple.kafka.ClusterException;
import dev.topple.kafka.JournalHeaders;
import dev.topple.kafka.TopicReader;
import dev.topple.kafka.Topics;
import dev.topple.pipeline.Input;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Headers;

/** Reads the dead-letter topic. A position in it is a list of offsets, one for each partition. */
final class DeadLetterTopic implements AutoCloseable {
    private static final Pattern ID = Pattern.compile("(\\d{1,5})-(\\d{1,18})");

    private final Cluster cluster;
    private final Admin admin;
    private final List<TopicPartition> partitions;

    DeadLetterTopic(Cluster cluster) {
        this.cluster = cluster;
        admin = cluster.admin();
        try {
            partitions = new Topics(admin)
                    .partitionsOf(List.of(cluster.topics().deadLetters())).stream()
                            .sorted(Comparator.comparing(TopicPartition::partition))
                            .toList();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    List<Long> start() {
        return offsets(OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED);
    }

    List<Long> end(IsolationLevel level) {
        return offsets(OffsetSpec.latest(), level);
    }

    private List<Long> offsets(OffsetSpec spec, IsolationLevel level) {
        var offsets = ClusterException.await(
                admin.listOffsets(Maps.toMap(partitions, partition -> spec), new ListOffsetsOptions(level))
                        .all());
        return partitions.stream()
                .map(partition -> requireNonNull(offsets.get(partition)).offset())
                .toList();
    }

    static String write(List<Long> position) {
        return position.stream().map(String::valueOf).collect(joining("."));
    }

    List<Long> parse(String position) {
        List<Long> offsets = Splitter.on('.')
                .splitToStream(position)
                .map(Longs::tryParse)
                .filter(offset -> offset != null && offset >= 0)
                .toList();
        if (offsets.size() != partitions.size()) {
            throw Call.invalid("the cursor is not from this list.");
        }
        return offsets;
    }

    /** Every record between two positions, the other parts of split messages too. */
    void read(List<Long> from, List<Long> to, Consumer<ConsumerRecord<byte[], byte[]>> each) {
        for (int partition = 0; partition < partitions.size(); partition++) {
            read(partition, from.get(partition), to.get(partition), each);
        }
    }

    void read(int partition, long from, long to, Consumer<ConsumerRecord<byte[], byte[]>> each) {
        if (from >= to) {
            return;
        }
        try (TopicReader reader = TopicReader.toEnd(cluster, List.of(partitions.get(partition)))) {
            reader.seek(partitions.get(partition), from);
            Streams.stream(reader)
                    .takeWhile(record -> record.offset() < to)
                    .filter(record -> record.offset() >= from)
                    .forEach(each);
        }
    }

    ConsumerRecord<byte[], byte[]> get(String id) {
        Matcher matcher = ID.matcher(id);
        if (!matcher.matches()) {
            throw Call.invalid("the id of a dead letter is a partition and an offset, such as 0-17.");
        }
        int partition = Integer.parseInt(matcher.group(1));
        long offset = Long.parseLong(matcher.group(2));
        List<ConsumerRecord<byte[], byte[]>> found = new ArrayList<>();
        if (partition < partitions.size()) {
            read(partition, offset, offset + 1, found::add);
        }
        return found.stream()
                .filter(DeadLetterTopic::isLetter)
                .findFirst()
                .orElseThrow(() -> new ApiException(ApiException.NOT_FOUND, "Cannot find the dead letter " + id + "."));
    }

    /** Empty for the other parts of a split message. */
    static Optional<DeadLetterView> letter(ConsumerRecord<byte[], byte[]> record, int shownBytes) {
        return isLetter(record) ? Optional.of(view(record, shownBytes)) : Optional.empty();
    }

    private static boolean isLetter(ConsumerRecord<byte[], byte[]> record) {
        return JournalHeaders.text(record.headers(), JournalHeaders.REASON) != null;
    }

    static DeadLetterView view(ConsumerRecord<byte[], byte[]> letter, int shownBytes) {
        Input input = JournalHeaders.read(letter);
        byte[] value = input.value();
        Headers headers = letter.headers();
        return new DeadLetterView(
                letter.partition() + "-" + letter.offset(),
                letter.timestamp(),
                JournalHeaders.text(headers, JournalHeaders.ESTATE),
                String.valueOf(JournalHeaders.text(headers, JournalHeaders.REASON)),
                String.valueOf(JournalHeaders.text(headers, JournalHeaders.DETAIL)),
                shownBytes == Integer.MAX_VALUE ? JournalHeaders.text(headers, JournalHeaders.STACK_TRACE) : null,
                input.source(),
                input.channel() == Input.Channel.RETRY,
                value == null ? 0 : value.length,
                value == null ? null : new String(value, 0, Math.min(value.length, shownBytes), UTF_8));
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
