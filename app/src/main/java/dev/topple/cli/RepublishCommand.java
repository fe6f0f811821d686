package dev.topple.cli;

import dev.topple.api.ApiClient;
import dev.topple.api.Requests;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = "Emit every live entity again, to fill a new index or to mend one.")
final class RepublishCommand extends RemoteCommand {
    @Option(
            names = "--deleted-since",
            paramLabel = "TIME",
            converter = Time.class,
            description = "Emit the deletes since then instead: " + Time.FORMS + ".")
    @Nullable
    Long deletedSince;

    @Override
    int run(ApiClient api, Terminal terminal) {
        carryOut(api, at("republish"), new Requests.Republish(deletedSince), terminal);
        return DONE;
    }
}
