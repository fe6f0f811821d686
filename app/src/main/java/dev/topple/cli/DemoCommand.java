package dev.topple.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.io.Resources;
import dev.topple.api.Hop;
import dev.topple.api.Tree;
import dev.topple.api.Window;
import dev.topple.kafka.Cluster;
import dev.topple.kafka.ClusterException;
import dev.topple.model.wire.JsonObject;
import dev.topple.model.wire.JsonValues;
import dev.topple.model.wire.WireLimits;
import dev.topple.settings.Setting;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = "Drop one database of a sample estate, on a broker of its own, and print the cascade.")
final class DemoCommand extends Subcommand {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    @Option(names = "--keep", description = "Stay up afterwards, on the usual ports, until Ctrl-C.")
    boolean keep;

    @Override
    int run(Setup setup, Terminal terminal) throws IOException {
        Path folder = Files.createTempDirectory("topple-demo");
        try (Closeable cleanUp = () -> MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
                Instance instance = new Instance(setup.cluster(), Shutdown.requested())) {
            terminal.tell("Starting Kafka and Topple...");
            if (!instance.start(
                    setup,
                    folder,
                    keep ? setup.settings.get(Setting.KAFKA_PORT) : 0,
                    keep ? setup.settings.get(Setting.HTTP_PORT) : 0)) {
                return DONE;
            }
            Cluster cluster = instance.cluster();
            terminal.tell("Sending what Hive and Trino publish for two databases, and then for DROP DATABASE sales.");
            try (Publisher publisher =
                    new Publisher(cluster, cluster.hookTopics().get(0))) {
                for (String file : List.of("demo/estate.jsonl", "demo/drop.jsonl")) {
                    Resources.readLines(Resources.getResource(DemoCommand.class, file), UTF_8)
                            .forEach(line -> publisher.publish(line.getBytes(UTF_8)));
                }
            }
            terminal.tell("Read back from " + cluster.topics().deletes() + ":");
            terminal.tell("");
            CascadeTree.print(readCascade(instance).outline(Window.OVERVIEW), terminal);
            if (keep) {
                terminal.tell("");
                terminal.tell("The console is at " + instance.url() + ", and Kafka at " + cluster.bootstrapServers()
                        + ". Ctrl-C stops them.");
                terminal.tell("Try: topple cascades; topple restore CASCADE_ID; topple explain hive_db sales@primary");
                instance.awaitStop();
            }
        }
        return DONE;
    }

    /** Each event says how many its cascade has. */
    private static Tree readCascade(Instance instance) {
        Map<Hop, Long> depths = new LinkedHashMap<>();
        JsonValues json = new JsonValues(WireLimits.DEFAULT);
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        try (KafkaConsumer<byte[], byte[]> consumer = instance.cluster().consumer()) {
            String topic = instance.cluster().topics().deletes();
            consumer.assign(consumer.partitionsFor(topic).stream()
                    .map(info -> new TopicPartition(topic, info.partition()))
                    .toList());
            AtomicLong missing = new AtomicLong(Long.MAX_VALUE);
            instance.await(
                    () -> {
                        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(100))) {
                            JsonObject event = json.read(record.value());
                            JsonObject entity =
                                    JsonObject.of(event.map("message").get("entity"));
                            JsonObject delete =
                                    JsonObject.of(event.map("topple").get("delete"));
                            depths.put(
                                    new Hop(
                                            entity.text("guid"),
                                            entity.text("typeName"),
                                            entity.object("attributes", attributes -> attributes.text("qualifiedName")),
                                            delete.text("rule"),
                                            delete.optionalText("via"),
                                            delete.optionalText("from")),
                                    delete.number("depth", 0));
                            missing.set(Math.min(missing.get(), delete.number("size", 0)) - 1);
                        }
                        if (System.nanoTime() - deadline > 0) {
                            throw new ClusterException(
                                    "Cannot finish the demo: no cascade came. Run it without your own settings.");
                        }
                        return missing.get() == 0;
                    },
                    Duration.ofMillis(1));
        }
        return new Tree(depths.keySet().stream()
                .sorted(Comparator.comparing(depths::get).reversed())
                .iterator());
    }
}
