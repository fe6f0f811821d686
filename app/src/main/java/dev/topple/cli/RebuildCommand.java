package dev.topple.cli;

import dev.topple.api.ApiClient;
import dev.topple.kafka.ClusterHistory;
import dev.topple.kafka.Layout;
import java.io.IOException;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description =
                "Build the graph again from the journal, and emit what differs from what consumers were told. Asks first.")
final class RebuildCommand extends RemoteCommand {
    @Option(
            names = {"--yes", "-y"},
            description = "Do not ask.")
    boolean yes;

    @Option(
            names = "--allow-inexact",
            description =
                    "For a service that has stopped rather than rebuild by itself: let its next start do so. Needs Kafka, and no service.")
    boolean allowInexact;

    @Override
    int run(ApiClient api, Terminal terminal) throws IOException {
        String question = allowInexact
                ? "Let Topple rebuild under the present rules, though consumers may get other guids, and deletes that the former rules did not give?"
                : "Rebuild the graph? Consumers will get a create, update or delete for each difference that 'topple verify' shows, and new records wait until it is done.";
        if (!yes && !confirmed(question, terminal)) {
            return FAILED;
        }
        if (allowInexact) {
            try (Instance kafka = Instance.whileStopped(setup());
                    Admin admin = kafka.cluster().admin()) {
                Layout unused = Layout.found(kafka.cluster(), admin);
                ClusterHistory.of(kafka.cluster()).noteConsent();
            }
            terminal.tell("Noted. Start the service within a day.");
        } else {
            carryOut(api, at("rebuild"), Map.of(), terminal);
        }
        return DONE;
    }
}
