package dev.topple.cli;

import dev.topple.api.ApiClient;
import dev.topple.api.Requests;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Bring back what one cascade took, or what every cascade under an entity took.")
final class RestoreCommand extends RemoteCommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "CASCADE_ID",
            description = "As 'cascades' or 'explain --deleted' shows it.")
    @Nullable
    String cascade;

    @Option(
            names = "--under",
            arity = "2",
            paramLabel = "TYPE NAME",
            hideParamSyntax = true,
            description = "Every cascade that began at or under this entity.")
    List<String> under = new ArrayList<>();

    @Option(
            names = "--since",
            paramLabel = "TIME",
            converter = Time.class,
            description = "With --under: " + Time.FORMS + ".")
    @Nullable
    Long since;

    @Option(names = "--dry-run", description = "Only count what would come back.")
    boolean dryRun;

    @Override
    int run(ApiClient api, Terminal terminal) {
        expect(
                cascade == null ? under.size() == 2 && since != null : under.isEmpty() && since == null,
                "Give either a CASCADE_ID, or --under TYPE NAME with --since TIME");
        carryOut(
                api,
                (cascade == null ? at("restore-under") : at("cascades", cascade, "restore")).with("dryRun", dryRun),
                cascade == null ? new Requests.RestoreUnder(under.get(0), under.get(1), since) : Map.of(),
                terminal);
        return DONE;
    }
}
