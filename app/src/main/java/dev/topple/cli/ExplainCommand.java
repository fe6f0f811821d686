package dev.topple.cli;

import com.google.common.base.Ascii;
import dev.topple.api.Address;
import dev.topple.api.ApiClient;
import dev.topple.api.CascadeView;
import dev.topple.api.History;
import dev.topple.api.Hop;
import dev.topple.api.Outline;
import dev.topple.api.PlanView;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Show what deleting an entity would take with it, or why one is gone.")
final class ExplainCommand extends RemoteCommand {
    private static final int PAGE = 10_000;

    @Mixin
    PlanOptions target;

    @Option(
            names = "--deleted",
            description = "Show each delete of this name: the path from its root, who, when and from where.")
    boolean deleted;

    @Override
    int run(ApiClient api, Terminal terminal) {
        if (deleted) {
            History history = api.get(
                    at("history")
                            .with("type", target.type)
                            .with("name", target.name)
                            .with("limit", 1000),
                    History.class);
            show(history, terminal, () -> print(history, terminal));
            return DONE;
        }
        Address address = target.in(at("plan"));
        PlanView plan = api.get(address, PlanView.class);
        show(
                format == Format.JSON ? withEveryEntity(api, address, plan) : plan,
                terminal,
                () -> CascadeTree.print(plan.tree(), terminal));
        PlanOptions.warn(plan, terminal);
        return DONE;
    }

    /** A script wants the whole list, and not a folded tree. */
    private static PlanView withEveryEntity(ApiClient api, Address address, PlanView plan) {
        List<Hop> entities = new ArrayList<>();
        for (int offset = 0; offset < plan.tree().size(); offset += PAGE) {
            entities.addAll(api.get(
                            address.with("plan", plan.fingerprint())
                                    .with("flat", true)
                                    .with("offset", offset)
                                    .with("limit", PAGE),
                            PlanView.class)
                    .tree()
                    .entities());
        }
        return new PlanView(
                plan.root(),
                plan.mode(),
                plan.fingerprint(),
                plan.complete(),
                plan.exact(),
                new Outline(plan.tree().size(), plan.tree().counts(), List.of(), entities));
    }

    private static void print(History history, Terminal terminal) {
        history.live()
                .forEach(live -> terminal.print(live.typeName() + " " + live.name() + " is live, as " + live.guid()
                        + (history.deletes().isEmpty() ? ", and no delete of it is on record." : ".")));
        for (History.Incarnation delete : history.deletes()) {
            CascadeView cascade = delete.cascade();
            terminal.print(
                    "Deleted " + Time.show(cascade.time()) + " by " + cascade.user() + ", from " + cascade.source());
            terminal.print("  cascade " + cascade.id() + ": "
                    + Ascii.toLowerCase(cascade.mode() + ", size " + cascade.size() + ", now "
                            + cascade.state().inWords())
                    + (cascade.replacedBy() == null ? "" : "; " + cascade.replacedBy() + " was renamed onto its root"));
            delete.path().forEach(hop -> terminal.print((hop.from() == null ? "  " : "  → ") + CascadeTree.label(hop)));
        }
        if (history.more()) {
            terminal.tell("Older deletes are left out.");
        }
    }
}
