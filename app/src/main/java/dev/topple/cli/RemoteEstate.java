package dev.topple.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.api.Address;
import dev.topple.api.ApiClient;
import dev.topple.api.CommandView;
import dev.topple.api.EntityView;
import dev.topple.api.LossesView;
import dev.topple.api.Page;
import dev.topple.api.StatusView;
import dev.topple.graph.QualifiedName;
import dev.topple.model.command.Scope;
import dev.topple.model.type.Model;
import dev.topple.model.typedef.PatchedDefinitions;
import dev.topple.settings.SettingsException;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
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
        return status().alerts();
    }

    /** The fingerprint of the hook records that have been lost, or null if none have. */
    @Nullable
    String losses() {
        status();
        return api.get(at("backfill", "losses"), LossesView.class).fingerprint();
    }

    /** The service's own model, which may differ from that of this process. */
    Model model() {
        status();
        return PatchedDefinitions.compile(api.get(new Address("/api/atlas/v2/types/typedefs"), JsonNode.class));
    }

    /** The namespaces of the Hive databases and tables. A shell does not count, since a wrong link may have made it. */
    SortedSet<String> hiveNamespaces() {
        SortedSet<String> namespaces = new TreeSet<>();
        for (String type : List.of("hive_db", "hive_table")) {
            list(new Scope(type, "", ""), entity -> {
                String suffix = QualifiedName.of(entity.name()).namespace();
                if (!entity.incomplete() && suffix.length() > 1) {
                    namespaces.add(suffix.substring(1));
                }
            });
        }
        return namespaces;
    }

    /** Gives the plainest error if the service is out of reach, the token is wrong, or an estate must be chosen. */
    @CanIgnoreReturnValue
    private StatusView.EstateStatus status() {
        List<StatusView.EstateStatus> estates =
                api.get(at("status"), StatusView.class).estates();
        if (estates.size() > 1) {
            throw new SettingsException("Cannot work on several estates at once. Give --estate, with one of "
                    + Lists.transform(estates, StatusView.EstateStatus::name) + ".");
        }
        return estates.get(0);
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
