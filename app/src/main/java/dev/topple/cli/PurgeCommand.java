package dev.topple.cli;

import dev.topple.api.ApiClient;
import dev.topple.api.Requests;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Remove soft-deleted entities for good: those of one cascade, or all from before a time.")
final class PurgeCommand extends RemoteCommand {
    @Parameters(arity = "0..1", paramLabel = "CASCADE_ID", description = "As 'cascades' shows it.")
    @Nullable
    String cascade;

    @Option(names = "--before", paramLabel = "TIME", converter = Time.class, description = Time.FORMS + ".")
    @Nullable
    Long before;

    @Option(names = "--dry-run", description = "Only count what would go.")
    boolean dryRun;

    @Option(
            names = {"--yes", "-y"},
            description = "Do not ask.")
    boolean yes;

    @Override
    int run(ApiClient api, Terminal terminal) throws IOException {
        expect((cascade == null) != (before == null), "Give either a CASCADE_ID or --before TIME");
        if (!yes
                && !dryRun
                && !confirmed(
                        "Purge "
                                + (before == null
                                        ? "the cascade " + cascade
                                        : "all that was deleted before " + Time.show(before))
                                + "? It can then never be restored.",
                        terminal)) {
            return FAILED;
        }
        carryOut(
                api,
                (cascade == null ? at("purge") : at("cascades", cascade, "purge")).with("dryRun", dryRun),
                new Requests.Purge(before),
                terminal);
        return DONE;
    }
}
