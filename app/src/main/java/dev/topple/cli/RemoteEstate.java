package dev.topple.cli;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.api.Address;
import dev.topple.api.ApiClient;
import dev.topple.api.CommandView;
import dev.topple.api.EntityView;
import dev.topple.api.Page;
import dev.topple.api.StatusView;
import dev.topple.model.command.Scope;
import dev.topple.settings.SettingsException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One estate of a running service, as {@code backfill} and {@code reconcile} work on it. */
final class RemoteEstate {
    private final ApiClient api;
    private final @Nullable String name;
    private final Terminal terminal;

    RemoteEstate(ApiClient api, @Nullable String name, Terminal terminal) {
        this.api = api;
        this.name = name;
        this.terminal = terminal;
    }

    /** Returns once the service has consumed all that the hook topics hold now. Adds nothing to the journal. */
    void catchUp() {
        while (!api.post(at("catch-up").with("wait", 60), Map.of(), CommandView.class)
                .done()) {
            terminal.tell("Waiting for the service to catch up with the hook topics.");
        }
    }

    /** Returns once the graph has applied all that is in the journal or was sent before. */
    void checkpoint() {
        command(Map.of(), "checkpoint");
    }

    @CanIgnoreReturnValue
    CommandView command(Object body, String... path) {
        return RemoteCommand.follow(api, api.post(at(path), body, CommandView.class), terminal);
    }

    <T> T post(Object body, boolean dryRun, Class<T> answer, String... path) {
        return api.post(at(path).with("dryRun", dryRun), body, answer);
    }

    List<String> alerts() {
        List<StatusView.EstateStatus> estates =
                api.get(at("status"), StatusView.class).estates();
        if (estates.size() > 1) {
            throw new SettingsException("Cannot work on several estates at once. Give --estate, with one of "
                    + Lists.transform(estates, StatusView.EstateStatus::name) + ".");
        }
        return estates.get(0).alerts();
    }

    /** The live entities whose type and prefix are those of the scope. */
    void list(Scope scope, Consumer<EntityView> sink) {
        Address first = at("entities")
                .with("type", scope.typeName())
                .with("prefix", scope.prefix())
                .with("limit", 1000);
        String cursor = null;
        do {
            Page<EntityView> page = api.page(first.with("cursor", cursor), EntityView.class);
            page.items().forEach(sink);
            cursor = page.next();
        } while (cursor != null);
    }

    private Address at(String... path) {
        return Address.of(path).with("estate", name);
    }
}
