package dev.topple.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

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
import java.io.IOException;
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

    @Option(
            names = "--keep",
            description =
                    "Stay up afterwards, on the usual ports, until Ctrl-C. With --data-dir, a later run goes on from there.")
    boolean keep;

    @Override
    int run(Setup setup, Terminal terminal) throws IOException {
        try (DemoFolder folder = DemoFolder.of(setup.settings, keep);
                Instance instance = new Instance(setup.cluster(), Shutdown.requested())) {
            terminal.tell("Starting Kafka and Topple...");
            if (!instance.start(
                    setup, folder.path(), port(setup, Setting.KAFKA_PORT), port(setup, Setting.HTTP_PORT))) {
                return DONE;
            }
            if (folder.isFilled()) {
                terminal.tell("Going on with the demo in " + folder.path() + ". The sample is not sent again.");
            } else {
                dropSales(instance, terminal);
                folder.markFilled();
            }
            if (keep) {
                terminal.tell("");
                terminal.tell("The console is at " + instance.url() + ", and Kafka at "
                        + instance.cluster().bootstrapServers() + ". Ctrl-C stops them.");
                terminal.tell("Try: topple cascades; topple restore CASCADE_ID; topple explain hive_db sales@primary");
                instance.awaitStop();
            }
        }
        return DONE;
    }

    /** Any free port will do for a demo that nobody connects to. */
    private int port(Setup setup, Setting<Integer> setting) {
        return keep || setup.settings.isOnCommandLine(setting) ? setup.settings.get(setting) : 0;
    }

    private static void dropSales(Instance instance, Terminal terminal) throws IOException {
        Cluster cluster = instance.cluster();
        terminal.tell("Sending what Hive and Trino publish for two databases, and then for DROP DATABASE sales.");
        try (Publisher publisher = new Publisher(cluster, cluster.hookTopics().get(0))) {
            for (String file : List.of("demo/estate.jsonl", "demo/drop.jsonl")) {
                Resources.readLines(Resources.getResource(DemoCommand.class, file), UTF_8)
                        .forEach(line -> publisher.publish(line.getBytes(UTF_8)));
            }
        }
        terminal.tell("Read back from " + cluster.topics().deletes() + ":");
        terminal.tell("");
        CascadeTree.print(readCascade(instance).outline(Window.OVERVIEW), terminal);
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
