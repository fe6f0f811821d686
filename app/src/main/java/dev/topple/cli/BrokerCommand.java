package dev.topple.cli;

import dev.topple.broker.EmbeddedBroker;
import dev.topple.kafka.Cluster;
import dev.topple.settings.Setting;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;

@Command(description = "Run the embedded broker alone.")
final class BrokerCommand extends Subcommand {
    @Override
    int run(Setup setup, Terminal terminal) {
        Cluster cluster = setup.cluster();
        CompletableFuture<Void> stop = Shutdown.requested();
        try (EmbeddedBroker broker = EmbeddedBroker.start(
                setup.settings.path(Setting.DATA_DIR).resolve("kafka"), setup.settings.get(Setting.KAFKA_PORT))) {
            EmbeddedBroker.createHookTopics(cluster.embeddedAt(broker.address()));
            terminal.tell("Kafka is ready at " + broker.address() + ".");
            stop.join();
        }
        return DONE;
    }
}
