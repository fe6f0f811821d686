package dev.topple.cli;

import dev.topple.settings.Logging;
import dev.topple.settings.Setting;
import java.io.IOException;
import picocli.CommandLine.Command;

@Command(description = "Run the embedded broker alone.")
final class BrokerCommand extends Subcommand {
    @Override
    Logging.Detail logging(Logging.Detail configured) {
        return configured;
    }

    @Override
    int run(Setup setup, Terminal terminal) throws IOException {
        try (Instance instance = new Instance(setup.cluster(), Shutdown.requested())) {
            instance.startBroker(setup.settings.path(Setting.DATA_DIR), setup.settings.get(Setting.KAFKA_PORT));
            terminal.tell("Kafka is ready at " + instance.cluster().bootstrapServers() + ".");
            instance.awaitStop();
        }
        return DONE;
    }
}
