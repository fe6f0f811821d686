package dev.topple.benchmark;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.broker.EmbeddedBroker;
import dev.topple.fixtures.Messages;
import dev.topple.kafka.Cluster;
import dev.topple.kafka.TopicPlan;
import dev.topple.kafka.TopicSetup;
import dev.topple.settings.ClusterSettings;
import dev.topple.settings.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Topple or the baseline, with a producer on its input and a {@code read_committed} consumer on its output. */
final class Contestant implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(10);
    private static final Duration DROP_INTERVAL = Duration.ofMillis(10);
    private static final Pattern TABLE_EVENT =
            Pattern.compile("\"typeName\":\"hive_table\".*?\"qualifiedName\":\"([^\"]+)@");

    /** How long some work took, and how many events it gave. */
    record Run(double seconds, long events) {}

    final Child process;
    final Cluster cluster;
    private final KafkaProducer<byte[], byte[]> producer;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private int markers;

    private Contestant(Cluster cluster, Child process) {
        this.cluster = cluster;
        this.process = process;
        // As a hook's producer: no compression.
        producer = new KafkaProducer<>(
                Map.of(
                        ProducerConfig.BOOTSTRAP_SERVERS_CONFIG,
                        cluster.bootstrapServers(),
                        ProducerConfig.BATCH_SIZE_CONFIG,
                        256 << 10),
                new ByteArraySerializer(),
                new ByteArraySerializer());
        consumer = cluster.consumer();
        consumer.assign(List.of(new TopicPartition(cluster.topics().entities(), 0)));
    }

    /** The shipped service, with no setting changed but its names and ports. */
    static Contestant topple(String broker, String name, Path folder, String javaOptions) {
        Cluster cluster = prepare(broker, name);
        Child process = Child.topple(
                folder.resolve(name + ".log"),
                javaOptions,
                arguments(
                        broker,
                        name,
                        "run",
                        "--http-port",
                        "0",
                        "--data-dir",
                        folder.resolve(name).toString()));
        process.await("(Ready) at");
        return new Contestant(cluster, process);
    }

    /** With the JVM and the options of the other. */
    static Contestant baseline(String broker, Path folder, Contestant other) {
        Cluster cluster = prepare(broker, "baseline");
        List<String> command = new ArrayList<>(List.of(Child.tool("java")));
        command.addAll(other.process.jvmOptions());
        command.addAll(List.of(
                "-cp",
                System.getProperty("java.class.path"),
                Baseline.class.getName(),
                broker,
                "baseline",
                folder.resolve("baseline").toString()));
        return new Contestant(cluster, new Child(folder.resolve("baseline.log"), "", command));
    }

    static Cluster cluster(String broker, String name) {
        return ClusterSettings.of(new Settings(List.of(), Map.of(), settings(broker, name)));
    }

    static List<String> arguments(String broker, String name, String... words) {
        return Stream.concat(
                        Stream.of(words),
                        settings(broker, name).entrySet().stream().map(setting -> "--set=" + setting))
                .toList();
    }

    private static Map<String, String> settings(String broker, String name) {
        return Map.of(
                "bootstrapServers",
                broker,
                "applicationId",
                name,
                "topics.prefix",
                name + ".",
                "estates.default",
                name + "-hook");
    }

    private static Cluster prepare(String broker, String name) {
        Cluster cluster = cluster(broker, name);
        EmbeddedBroker.createHookTopics(cluster);
        try (Admin admin = cluster.admin()) {
            TopicPlan.outputs(cluster.topics(), TopicPlan.recordBytes(0))
                    .forEach(new TopicSetup(cluster, admin)::ensure);
        }
        return cluster;
    }

    /** From the first record sent until the consumer has seen the event of a marker behind the last. */
    @CanIgnoreReturnValue
    Run run(Iterable<byte[]> records) {
        awaitQuiet();
        String marker = "marker-" + ++markers + "-end";
        Duration cpuBefore = process.cpu();
        Stopwatch clock = Stopwatch.createStarted();
        CompletableFuture<Void> sending = CompletableFuture.runAsync(() -> {
            records.forEach(this::send);
            send(Messages.json(Messages.upsert(Messages.entity("Referenceable", marker)), Workload.LATEST));
        });
        long events = 0;
        for (boolean ended = false; !ended; ) {
            byte[] last = {};
            for (ConsumerRecord<byte[], byte[]> record : poll(clock, sending)) {
                last = record.value();
                events++;
            }
            ended = new String(last, UTF_8).contains(marker);
        }
        Run run = new Run(clock.elapsed().toNanos() / 1e9, events - 1);
        System.err.printf(
                Locale.ROOT,
                "  %s: %,d events in %.1f s, with %.1f s of CPU%n",
                cluster.applicationId(),
                run.events(),
                run.seconds(),
                process.cpu().minus(cpuBefore).toMillis() / 1e3);
        return run;
    }

    /** Sends the drops at 100 a second. Returns the seconds until each table's event, the last of its cascade, was visible. */
    double[] latencies(Map<String, byte[]> drops) {
        awaitQuiet();
        Map<String, Long> sentAt = new ConcurrentHashMap<>();
        Stopwatch clock = Stopwatch.createStarted();
        CompletableFuture<Void> sending = CompletableFuture.runAsync(() -> drops.forEach((table, record) -> {
            Child.pause(DROP_INTERVAL.multipliedBy(sentAt.size()).minus(clock.elapsed()));
            sentAt.put(table, System.nanoTime());
            send(record);
        }));
        double[] latencies = new double[drops.size()];
        for (int seen = 0; seen < latencies.length; ) {
            for (ConsumerRecord<byte[], byte[]> record : poll(clock, sending)) {
                String event = new String(record.value(), UTF_8);
                Matcher table = TABLE_EVENT.matcher(event).region(0, event.indexOf("\"topple\":{"));
                if (table.find()) {
                    latencies[seen++] = (System.nanoTime() - requireNonNull(sentAt.get(table.group(1)))) / 1e9;
                }
            }
        }
        return latencies;
    }

    private ConsumerRecords<byte[], byte[]> poll(Stopwatch clock, CompletableFuture<Void> sending) {
        ConsumerRecords<byte[], byte[]> records = consumer.poll(Duration.ofMillis(500));
        if (records.isEmpty()) {
            process.checkAlive();
            sending.getNow(null);
            checkState(clock.elapsed().compareTo(PATIENCE) < 0, "No end of the output from %s", cluster);
        }
        return records;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A lost record shows in the count of events.
    private void send(byte[] record) {
        producer.send(new ProducerRecord<>(cluster.hookTopics().get(0), record));
    }

    /** So that the compiler or a compaction, still busy with one run, takes no core from the next. */
    void awaitQuiet() {
        for (Duration before = Duration.ZERO.minusDays(1);
                process.cpu().minus(before).toMillis() > 50; ) {
            before = process.cpu();
            Child.pause(Duration.ofMillis(250));
        }
    }

    @Override
    public void close() {
        producer.close();
        consumer.close();
        process.close();
    }
}
