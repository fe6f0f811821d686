package dev.topple.cli;

import com.google.common.base.Ascii;
import dev.topple.api.Address;
import dev.topple.api.ApiClient;
import dev.topple.api.CommandView;
import dev.topple.api.PlanView;
import dev.topple.api.Requests;
import dev.topple.model.entity.DeleteMode;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Delete an entity and all that goes with it. Shows the plan and asks first.")
final class DeleteCommand extends RemoteCommand {
    @Mixin
    PlanOptions target;

    @Option(names = "--hard", description = "For good: it cannot be restored.")
    boolean hard;

    @Option(
            names = {"--yes", "-y"},
            description = "Do not ask.")
    boolean yes;

    @Override
    int run(ApiClient api, Terminal terminal) throws IOException {
        PlanView plan = api.get(target.in(at("plan")), PlanView.class);
        String chosen = ((Topple) spec.root().userObject()).options.deleteMode;
        DeleteMode mode = hard
                ? DeleteMode.HARD
                : chosen != null ? DeleteMode.valueOf(Ascii.toUpperCase(chosen.strip())) : plan.mode();
        // The plan is part of the question, and the outcome is the result.
        CascadeTree.print(
                plan.tree(), new Terminal(terminal.in(), terminal.err(), terminal.err(), terminal.environment()));
        PlanOptions.warn(plan, terminal);
        if (!yes && !confirmed(mode == DeleteMode.HARD ? "Delete these for good?" : "Delete these?", terminal)) {
            return FAILED;
        }
        CommandView outcome = carryOut(
                api,
                Address.of("delete").with("estate", plan.root().estate()),
                new Requests.Delete(plan.root().guid(), null, null, !target.noCascade, mode, plan.fingerprint()),
                terminal);
        if (outcome.counts().containsKey("held")) {
            terminal.tell("Nothing is deleted yet. To go on: topple held release " + outcome.cascade());
        } else if (mode == DeleteMode.SOFT) {
            terminal.tell("To undo it: topple restore " + outcome.cascade());
        }
        return DONE;
    }
}
