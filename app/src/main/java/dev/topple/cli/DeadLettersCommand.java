package dev.topple.cli;

import dev.topple.api.ApiClient;
import dev.topple.api.DeadLetterView;
import dev.topple.api.Requests;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "List the refused records, or send them again once the cause is mended.")
final class DeadLettersCommand extends RemoteCommand {
    enum Verb {
        LIST,
        RETRY
    }

    @Parameters(index = "0", arity = "0..1", paramLabel = "list|retry", description = "By default, list.")
    Verb verb = Verb.LIST;

    @Parameters(index = "1..*", paramLabel = "ID", description = "Those to retry.")
    List<String> ids = new ArrayList<>();

    @Option(names = "--all", description = "Retry every one.")
    boolean all;

    @Option(names = "--reason", description = "Only those with this reason, such as UNKNOWN_TYPE.")
    @Nullable
    String reason;

    @Mixin
    Listing listing;

    @Override
    int run(ApiClient api, Terminal terminal) {
        expect(
                verb == Verb.LIST ? ids.isEmpty() && !all : ids.isEmpty() == all,
                "Give either ids or --all to retry, and neither to list");
        if (verb == Verb.RETRY) {
            return carryOut(api, at("dead-letters", "retry"), new Requests.Retry(ids, all, reason), terminal)
                                    .counts()
                                    .getOrDefault("refusedAgain", 0L)
                            == 0
                    ? DONE
                    : FAILED;
        }
        listing.print(
                this,
                api,
                at("dead-letters").with("reason", reason),
                DeadLetterView.class,
                terminal,
                List.of("ID", "TIME", "SOURCE", "REASON", "DETAIL"),
                letter -> List.of(
                        letter.id(),
                        Time.show(letter.time()),
                        letter.source() + (letter.retried() ? " (retry)" : ""),
                        letter.reason(),
                        letter.detail()));
        return DONE;
    }
}
