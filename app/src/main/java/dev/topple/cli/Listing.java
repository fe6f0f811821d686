package dev.topple.cli;

import dev.topple.api.Address;
import dev.topple.api.ApiClient;
import dev.topple.api.CascadeView;
import dev.topple.api.Page;
import dev.topple.model.entity.DeleteMode;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a command that prints a page of a list. */
final class Listing {
    @Option(names = "--limit", description = "How many to list, newest first (50).")
    @Nullable
    Integer limit;

    @Option(names = "--cursor", description = "Go on where the last list ended.")
    @Nullable
    String cursor;

    <T> void print(
            RemoteCommand command,
            ApiClient api,
            Address address,
            Class<T> item,
            Terminal terminal,
            List<String> headings,
            Function<T, List<String>> cells) {
        Page<T> page = api.page(address.with("limit", limit).with("cursor", cursor), item);
        command.show(page, terminal, () -> {
            if (page.items().isEmpty()) {
                terminal.tell("There are none.");
                return;
            }
            Table table = new Table();
            Stream.concat(Stream.of(headings), page.items().stream().map(cells))
                    .forEach(row -> table.add(row.toArray(String[]::new)));
            table.print(terminal);
            if (page.next() != null) {
                terminal.tell("For older ones, add --cursor " + page.next());
            }
        });
    }

    void printCascades(RemoteCommand command, ApiClient api, String path, Terminal terminal) {
        print(
                command,
                api,
                command.at(path),
                CascadeView.class,
                terminal,
                List.of("ID", "TIME", "ESTATE", "STATE", "SIZE", "USER", "ROOT"),
                cascade -> List.of(
                        cascade.id(),
                        Time.show(cascade.time()),
                        cascade.estate(),
                        cascade.state().inWords() + (cascade.mode() == DeleteMode.HARD ? ", hard" : ""),
                        String.valueOf(cascade.size()),
                        cascade.user(),
                        cascade.root().typeName() + " " + cascade.root().qualifiedName()));
    }
}
