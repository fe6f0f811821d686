package dev.topple.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.topple.broker.EmbeddedBroker;
import dev.topple.files.MessageFiles;
import dev.topple.kafka.Cluster;
import dev.topple.kafka.ClusterException;
import dev.topple.kafka.Topics;
import dev.topple.pipeline.DeadLetter;
import dev.topple.pipeline.Input;
import dev.topple.settings.SettingsException;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Put files of hook messages on a topic.")
final class PublishCommand extends Subcommand {
    @Parameters(arity = "1..*", paramLabel = "FILE", description = ".jsonl, .jsonl.gz, .json, or - for standard input.")
    List<String> files;

    @Option(
            names = "--topic",
            description = "Needed on any broker but the embedded one, since Atlas reads ATLAS_HOOK too.")
    @Nullable
    String topic;

    private long published;
    private long unreadable;

    @Override
    int run(Setup setup, Terminal terminal) {
        MessageFiles.check(files);
        Cluster cluster = setup.cluster();
        String destination = destination(cluster);
        try (Publisher publisher = new Publisher(cluster, destination)) {
            MessageFiles.read(files, setup.limits(), terminal.in(), new MessageFiles.Sink() {
                @Override
                public void record(Input record) {
                    publisher.publish(requireNonNull(record.value()));
                    published++;
                }

                @Override
                public void unreadable(DeadLetter letter) {
                    terminal.tell(FileOutput.describe(letter));
                    unreadable++;
                }
            });
        }
        terminal.tell("Published " + published + (published == 1 ? " record to " : " records to ") + destination + ".");
        return unreadable == 0 ? DONE : FAILED;
    }

    private String destination(Cluster cluster) {
        try (Admin admin = cluster.admin()) {
            if (topic == null
                    && !EmbeddedBroker.CLUSTER_ID.equals(
                            ClusterException.await(admin.describeCluster().clusterId()))) {
                throw new SettingsException("Cannot publish without --topic on this broker: Atlas may be reading "
                        + cluster.hookTopics().get(0) + " too.");
            }
            String destination = requireNonNullElse(topic, cluster.hookTopics().get(0));
            if (cluster.topics().all().contains(destination)
                    && !destination.equals(cluster.topics().commands())) {
                throw new SettingsException(
                        "Cannot publish to " + destination + ": only the service writes there. Name a hook topic.");
            }
            if (new Topics(admin).partitions(destination) == 0) {
                throw new ClusterException(
                        "Cannot publish to " + destination + ": there is no such topic. Create it first.");
            }
            return destination;
        }
    }
}
