package dev.topple.cli;

import dev.topple.api.ApiClient;
import dev.topple.api.StatusView;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "List what an operator must act on, or clear the alerts about past losses. Exits with 1 while there is something.")
final class AlertsCommand extends RemoteCommand {
    enum Verb {
        LIST,
        CLEAR
    }

    @Parameters(arity = "0..1", paramLabel = "list|clear", description = "By default, list.")
    Verb verb = Verb.LIST;

    @Override
    int run(ApiClient api, Terminal terminal) {
        if (verb == Verb.CLEAR) {
            carryOut(api, at("alerts", "clear"), Map.of(), terminal);
            return DONE;
        }
        List<String> alerts = api.get(at("status"), StatusView.class).estates().stream()
                .flatMap(status -> Stream.concat(Stream.ofNullable(status.error()), status.alerts().stream())
                        .map(alert -> status.name() + ": " + alert))
                .toList();
        show(alerts, terminal, () -> alerts.forEach(terminal::print));
        if (alerts.isEmpty()) {
            terminal.tell("There are none.");
        }
        return alerts.isEmpty() ? DONE : FAILED;
    }
}
