package dev.topple.cli;

import dev.topple.api.Address;
import dev.topple.api.PlanView;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Which entity a delete starts from, and how far it goes. */
final class PlanOptions {
    @Parameters(index = "0", paramLabel = "TYPE", description = "Such as hive_db.")
    String type;

    @Parameters(index = "1", paramLabel = "NAME", description = "Its qualified name, such as sales@primary.")
    String name;

    @Option(names = "--no-cascade", description = "Follow ownership alone.")
    boolean noCascade;

    Address in(Address plan) {
        return plan.with("type", type).with("name", name).with("cascade", !noCascade);
    }

    static void warn(PlanView plan, Terminal terminal) {
        if (!plan.complete()) {
            terminal.tell(
                    "These are only some branches: the delete passes limits.cascade, and would be held until you release it.");
        }
        if (!plan.exact()) {
            terminal.tell("The plan is approximate: the graph kept changing while it was read.");
        }
    }
}
