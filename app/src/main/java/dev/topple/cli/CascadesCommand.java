package dev.topple.cli;

import dev.topple.api.ApiClient;
import dev.topple.api.Outline;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(description = "List recent cascades, or show what one of them took.")
final class CascadesCommand extends RemoteCommand {
    @Parameters(arity = "0..1", paramLabel = "CASCADE_ID", description = "Show this one as a tree.")
    @Nullable
    String cascade;

    @Mixin
    Listing listing;

    @Override
    int run(ApiClient api, Terminal terminal) {
        if (cascade == null) {
            listing.printCascades(this, api, "cascades", terminal);
        } else {
            Outline tree = api.get(at("cascades", cascade, "tree"), Outline.class);
            show(tree, terminal, () -> CascadeTree.print(tree, terminal));
        }
        return DONE;
    }
}
