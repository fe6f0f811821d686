package dev.topple.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.topple.files.JsonLines;
import dev.topple.kafka.Cluster;
import dev.topple.kafka.ClusterException;
import dev.topple.kafka.TopicReader;
import dev.topple.kafka.Topics;
import dev.topple.model.wire.Printable;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = "Follow an output topic, and print its committed records, one a line.")
final class TailCommand extends Subcommand {
    @Option(names = "--topic", description = "By default, topple.entities.")
    @Nullable
    String topic;

    @Option(names = "--deletes", description = "Follow topple.deletes.")
    boolean deletes;

    @Option(names = "--from-beginning", description = "Print what is there already, too.")
    boolean fromBeginning;

    @Option(names = "--exit-at-end", description = "Print what is there already, and exit.")
    boolean exitAtEnd;

    @Override
    int run(Setup setup, Terminal terminal) {
        Cluster cluster = setup.cluster();
        String name = requireNonNullElse(
                topic, deletes ? cluster.topics().deletes() : cluster.topics().entities());
        List<TopicPartition> partitions;
        try (Admin admin = cluster.admin()) {
            partitions = new Topics(admin).partitionsOf(List.of(name));
        }
        if (partitions.isEmpty()) {
            throw new ClusterException("Cannot follow " + name + ": there is no such topic. Start 'topple run' first.");
        }
        try (JsonLines out = terminal.json()) {
            Consumer<ConsumerRecord<byte[], byte[]>> print = record -> out.write(line(record));
            if (exitAtEnd) {
                try (TopicReader reader = TopicReader.toEnd(cluster, partitions)) {
                    reader.forEachRemaining(print);
                }
            } else {
                follow(cluster, partitions, print, out);
            }
        }
        return DONE;
    }

    private void follow(
            Cluster cluster,
            List<TopicPartition> partitions,
            Consumer<ConsumerRecord<byte[], byte[]>> print,
            JsonLines out) {
        CompletableFuture<Void> stop = Shutdown.requested();
        try (KafkaConsumer<byte[], byte[]> consumer = cluster.consumer()) {
            consumer.assign(partitions);
            if (!fromBeginning) {
                consumer.seekToEnd(partitions);
            }
            while (!stop.isDone()) {
                consumer.poll(Duration.ofMillis(200)).forEach(print);
                out.flush();
            }
        }
    }

    /** A dead letter may hold anything, so no control character reaches the terminal. */
    private static byte[] line(ConsumerRecord<byte[], byte[]> record) {
        return (record.value() == null ? "null" : Printable.of(new String(record.value(), UTF_8))).getBytes(UTF_8);
    }
}
