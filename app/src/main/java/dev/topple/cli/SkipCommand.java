package dev.topple.cli;

import dev.topple.model.entity.Source;
import dev.topple.stream.Skipping;
import java.io.IOException;
import org.apache.kafka.clients.admin.Admin;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "Make a dead letter of a record that ends every run, without applying it. No instance may be running.")
final class SkipCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "TOPIC", description = "As the service's log names it.")
    String topic;

    @Parameters(index = "1", paramLabel = "PARTITION")
    int partition;

    @Parameters(index = "2", paramLabel = "OFFSET")
    long offset;

    @Override
    int run(Setup setup, Terminal terminal) throws IOException {
        Source source = new Source(topic, partition, offset);
        try (Instance kafka = Instance.whileStopped(setup);
                Admin admin = kafka.cluster().admin()) {
            new Skipping(kafka.cluster(), admin).skip(source, System.getProperty("user.name"));
        }
        terminal.tell("The service and every replay will skip " + source
                + ". If it was a drop, run 'topple backfill' with --prune.");
        return DONE;
    }
}
