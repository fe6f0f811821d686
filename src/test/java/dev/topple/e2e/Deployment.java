package dev.topple.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.fixtures.Messages;
import dev.topple.kafka.Cluster;
import dev.topple.kafka.ClusterException;
import dev.topple.kafka.CommandSender;
import dev.topple.kafka.TopicReader;
import dev.topple.kafka.TopicSettings;
import dev.topple.kafka.Topics;
import dev.topple.model.command.Action;
import dev.topple.model.command.Command;
import dev.topple.model.hook.HookMessage;
import dev.topple.model.wire.HookWriter;
import dev.topple.settings.ClusterSettings;
import dev.topple.settings.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** One Topple on a broker, with topics and a group that no other test has. Closing it kills its instances. */
final class Deployment implements AutoCloseable {
    private static final AtomicInteger COUNT = new AtomicInteger();

    final String name;
    private final Map<String, String> settings = new LinkedHashMap<>();
    private final List<ToppleProcess> processes = new ArrayList<>();
    private final Supplier<KafkaProducer<byte[], byte[]>> producer =
            Suppliers.memoize(() -> cluster().producer());
    private long time = System.currentTimeMillis() - Duration.ofHours(1).toMillis();

    /** With one estate of one hook topic, on the shared broker. */
    Deployment() {
        this(Kafka.address());
        estate("default", 1, hookTopic());
    }

    /** With no estate yet. */
    Deployment(String bootstrapServers) {
        this(bootstrapServers, "t" + COUNT.incrementAndGet());
    }

    /** Under the name that a deployment on another broker has. */
    Deployment(String bootstrapServers, String name) {
        this.name = name;
        settings.putAll(Map.of(
                "bootstrapServers",
                bootstrapServers,
                "applicationId",
                name,
                "topics.prefix",
                name + ".",
                "http.port",
                "0"));
    }

    String hookTopic() {
        return name + "-hook";
    }

    @CanIgnoreReturnValue
    Deployment set(String key, Object value) {
        settings.put(key, value.toString());
        return this;
    }

    @CanIgnoreReturnValue
    Deployment unset(String key) {
        settings.remove(key);
        return this;
    }

    /** Creates the hook topics too. */
    @CanIgnoreReturnValue
    Deployment estate(String estate, int partitions, String... topics) {
        set("estates." + estate, String.join(",", topics));
        try (Admin admin = cluster().admin()) {
            ClusterException.await(admin.createTopics(Stream.of(topics)
                            .map(topic -> new NewTopic(topic, partitions, (short) 1))
                            .toList())
                    .all());
        }
        return this;
    }

    Cluster cluster() {
        return ClusterSettings.of(new Settings(List.of(), Map.of(), settings));
    }

    TopicSettings topics() {
        return cluster().topics();
    }

    /** The words of a command, and then this deployment's settings. */
    List<String> arguments(String... words) {
        return Stream.concat(
                        Stream.of(words),
                        settings.entrySet().stream()
                                .flatMap(setting -> Stream.of("--set", setting.getKey() + "=" + setting.getValue())))
                .toList();
    }

    Cli cli(String... words) {
        return Cli.run(arguments(words));
    }

    /** Starts an instance, and does not wait for it. */
    @CanIgnoreReturnValue
    ToppleProcess start(Path dataFolder) {
        return adopt(ToppleProcess.start(arguments("run", "--data-dir", dataFolder.toString())));
    }

    /** As {@link #start(Path)}, for heavy work: with the JVM's usual compilers and collector, and this heap. */
    ToppleProcess start(Path dataFolder, String heap) {
        return adopt(new ToppleProcess(List.of("-Xmx" + heap), arguments("run", "--data-dir", dataFolder.toString())));
    }

    /** Starts an instance with no local state, and returns its URL once it is ready. */
    @CanIgnoreReturnValue
    String run() {
        return start(Folders.fresh("data")).awaitReady();
    }

    /** Runs an instance until it has applied these messages, and returns all events so far. */
    @CanIgnoreReturnValue
    List<Event> runAndStop(Path dataFolder, HookMessage... messages) {
        send(messages);
        ToppleProcess instance = start(dataFolder);
        List<Event> events = settle();
        assertThat(instance.stop()).as(instance.output()).isZero();
        return events;
    }

    @CanIgnoreReturnValue
    ToppleProcess adopt(ToppleProcess process) {
        processes.add(process);
        return process;
    }

    /** To the hook topic, each a millisecond after the last. */
    void send(HookMessage... messages) {
        send(List.of(messages));
    }

    void send(List<? extends HookMessage> messages) {
        send(hookTopic(), 0, encode(messages));
    }

    /** The records that a hook would send, each message a millisecond after the last. */
    List<byte[]> encode(List<? extends HookMessage> messages) {
        return messages.stream()
                .flatMap(message -> HookWriter.records(json(message), HookWriter.MAX_RECORD_BYTES).stream())
                .toList();
    }

    /** Stamped a millisecond after the last message. */
    byte[] json(HookMessage message) {
        return Messages.json(message, tick());
    }

    /** The time of the next message. */
    long tick() {
        return ++time;
    }

    void send(String topic, int partition, List<byte[]> records) {
        records.stream()
                .map(value -> producer.get().send(new ProducerRecord<>(topic, partition, null, value)))
                .toList()
                .forEach(ClusterException::await);
    }

    /** Returns once the broker has it. */
    void command(Action action) {
        try (CommandSender sender = new CommandSender(cluster())) {
            sender.send(cluster().estates().get(0).name(), Command.of("operator", System.currentTimeMillis(), action));
        }
    }

    /** Makes an admin call, and waits for its answer. */
    @CanIgnoreReturnValue
    <T> T admin(Function<Admin, Future<T>> call) {
        try (Admin admin = cluster().admin()) {
            return ClusterException.await(call.apply(admin));
        }
    }

    /** Returns once the broker says that it is gone. */
    void deleteTopic(String topic) {
        String id = topicId(topic);
        admin(admin -> admin.deleteTopics(List.of(topic)).all());
        await().atMost(ToppleProcess.PATIENCE).until(() -> !id.equals(topicId(topic)));
    }

    /** Null if there is no such topic. */
    String topicId(String topic) {
        try (Admin admin = cluster().admin()) {
            return new Topics(admin).ids(List.of(topic)).get(topic);
        }
    }

    void createTopic(String topic, Map<String, String> config) {
        admin(admin -> admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1).configs(config)))
                .all());
        await().atMost(ToppleProcess.PATIENCE).until(() -> topicId(topic) != null);
    }

    String topicSetting(String topic, String setting) {
        try (Admin admin = cluster().admin()) {
            return new Topics(admin).config(topic).get(setting).value();
        }
    }

    /** Has the broker remove the records before this offset of the topic's first partition, or all of them for -1. */
    void expire(String topic, long before) {
        admin(admin -> admin.deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(before)))
                .all());
    }

    /** Throws, with its output, if an instance has ended although no test told it to. */
    void checkAlive() {
        processes.forEach(ToppleProcess::checkAlive);
    }

    /** All that is committed to a topic. */
    List<ConsumerRecord<byte[], byte[]>> records(String topic) {
        try (Admin admin = cluster().admin();
                TopicReader reader = TopicReader.toEnd(cluster(), new Topics(admin).partitionsOf(List.of(topic)))) {
            return ImmutableList.copyOf(reader);
        }
    }

    List<Event> events(String topic) {
        return records(topic).stream().map(record -> Event.of(record.value())).toList();
    }

    /** Waits until a topic has at least this many records, and returns all that it has. */
    @CanIgnoreReturnValue
    List<ConsumerRecord<byte[], byte[]>> awaitRecords(String topic, int count) {
        return await().atMost(ToppleProcess.PATIENCE).until(() -> records(topic), records -> records.size() >= count);
    }

    /** Waits until all that has been sent to the hook topic is applied, and returns the events, less those of its own markers. */
    @CanIgnoreReturnValue
    List<Event> settle() {
        String marker = "marker" + time;
        send(Messages.upsert(Messages.entity("Referenceable", marker)));
        return await()
                .atMost(ToppleProcess.PATIENCE)
                .failFast(this::checkAlive)
                .until(
                        () -> events(topics().entities()),
                        events ->
                                events.stream().anyMatch(event -> event.entity().endsWith(marker)))
                .stream()
                .filter(event -> !event.entity().startsWith("Referenceable marker"))
                .toList();
    }

    @Override
    public void close() {
        processes.forEach(ToppleProcess::close);
        producer.get().close(Duration.ZERO);
    }
}
