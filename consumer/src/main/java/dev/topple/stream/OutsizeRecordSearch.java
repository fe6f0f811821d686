package dev.topple.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.topple.kafka.Cluster;
import dev.topple.kafka.TopicReader;
import dev.topple.model.entity.Source;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * Finds an input record that is too large to read. Kafka's client inflates a record before anyone can ask for its size,
 * and a heap that runs out ends Topple's JVM on the spot. So the search runs in a small JVM of its own, which reads one
 * record at a time and prints the place of the first that is outsize.
 */
public final class OutsizeRecordSearch {
    /** Hooks keep a record under 1 MB, and the heap must hold the 32 records of a poll. */
    private static final int OUTSIZE_BYTES = 8 << 20;

    /** More than intake reads between two commits. */
    private static final int RECORDS_PER_PARTITION = 10_000;

    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final String PLACES = "topple.places";

    private OutsizeRecordSearch() {}

    /** @param firsts the offset from which to look in each partition */
    static Optional<Source> run(Cluster cluster, Map<TopicPartition, Long> firsts) throws IOException {
        if (firsts.isEmpty()) {
            return Optional.empty();
        }
        Process search = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx128m",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:-ExitOnOutOfMemoryError",
                        "-cp",
                        System.getProperty("java.class.path"),
                        OutsizeRecordSearch.class.getName())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            // Through a pipe, since the settings may hold a password.
            try (OutputStream in = search.getOutputStream()) {
                request(cluster, firsts).store(in, null);
            }
            if (search.onExit()
                    .completeOnTimeout(search, PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                    .join()
                    .isAlive()) {
                return Optional.empty();
            }
            return new String(search.getInputStream().readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> line.startsWith(PLACES))
                    .findFirst()
                    .map(line -> place(line.substring(PLACES.length())));
        } finally {
            search.destroyForcibly();
        }
    }

    private static Properties request(Cluster cluster, Map<TopicPartition, Long> firsts) {
        Properties request = new Properties();
        TopicReader.oneByOne(cluster).consumerSettings().forEach((key, value) -> request.put(key, value.toString()));
        request.put(
                PLACES,
                firsts.entrySet().stream()
                        .map(first -> text(first.getKey(), first.getValue()))
                        .collect(joining(",")));
        return request;
    }

    public static void main(String[] arguments) throws IOException {
        Properties request = new Properties();
        request.load(System.in);
        try (KafkaConsumer<byte[], byte[]> consumer =
                new KafkaConsumer<>(request, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            for (String first : Splitter.on(',').split(request.getProperty(PLACES))) {
                Optional<String> found = search(consumer, place(first));
                if (found.isPresent()) {
                    System.out.println(PLACES + found.get());
                    return;
                }
            }
        }
    }

    private static Optional<String> search(KafkaConsumer<byte[], byte[]> consumer, Source first) {
        TopicPartition partition = new TopicPartition(first.topic(), first.partition());
        consumer.assign(List.of(partition));
        consumer.seek(partition, first.offset());
        long end = Math.min(
                first.offset() + RECORDS_PER_PARTITION,
                requireNonNull(consumer.endOffsets(List.of(partition)).get(partition)));
        for (long offset = first.offset(); offset < end; offset = consumer.position(partition)) {
            try {
                for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(100))) {
                    if (record.serializedValueSize() + record.serializedKeySize() > OUTSIZE_BYTES) {
                        return Optional.of(text(partition, record.offset()));
                    }
                }
            } catch (OutOfMemoryError e) {
                return Optional.of(text(partition, offset));
            }
        }
        return Optional.empty();
    }

    private static String text(TopicPartition partition, long offset) {
        return partition.topic() + " " + partition.partition() + " " + offset;
    }

    private static Source place(String text) {
        List<String> words = Splitter.on(' ').splitToList(text);
        return new Source(words.get(0), Integer.parseInt(words.get(1)), Long.parseLong(words.get(2)));
    }
}
