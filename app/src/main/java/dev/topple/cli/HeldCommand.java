package dev.topple.cli;

import com.google.common.base.Ascii;
import dev.topple.api.ApiClient;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(description = "List the cascades that were too large to go through, and release or discard one.")
final class HeldCommand extends RemoteCommand {
    enum Verb {
        LIST,
        RELEASE,
        DISCARD
    }

    @Parameters(index = "0", arity = "0..1", paramLabel = "list|release|discard", description = "By default, list.")
    Verb verb = Verb.LIST;

    @Parameters(index = "1", arity = "0..1", paramLabel = "CASCADE_ID", description = "The one to release or discard.")
    @Nullable
    String cascade;

    @Mixin
    Listing listing;

    @Override
    int run(ApiClient api, Terminal terminal) {
        expect((verb == Verb.LIST) == (cascade == null), "Give a CASCADE_ID to release and discard, and none to list");
        if (cascade == null) {
            listing.printCascades(this, api, "held", terminal);
        } else {
            carryOut(api, at("cascades", cascade, Ascii.toLowerCase(verb.name())), Map.of(), terminal);
        }
        return DONE;
    }
}
