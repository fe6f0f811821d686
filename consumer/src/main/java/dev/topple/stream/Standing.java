package dev.topple.stream;

import com.google.common.collect.Lists;
import dev.topple.graph.GraphState;
import dev.topple.history.Cascade;
import dev.topple.history.CascadeLog;
import dev.topple.model.command.Action;
import dev.topple.operation.Alerts;
import dev.topple.pipeline.Positions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * How an estate stands on the instance that has it.
 *
 * @param serving false until its graph has been proved, and while that is being rebuilt
 * @param held how many cascades wait for an operator
 * @param lostRecords how many hook records expired unread
 * @param alerts all that an operator must act on, each as a sentence or two
 */
public record Standing(boolean serving, int held, long lostRecords, List<String> alerts) {
    static final Standing UNPROVED = new Standing(false, 0, 0, List.of());

    private static final int HELD_SHOWN = 10;

    static Standing rebuilding(String estate) {
        return new Standing(
                false,
                0,
                0,
                List.of("The estate '" + estate
                        + "' is being rebuilt from its journal. New records wait until that is done."));
    }

    static Standing of(GraphState state) {
        List<Cascade> held = new CascadeLog(state).held();
        List<String> alerts = new ArrayList<>(Lists.transform(new Alerts(state).all(), Action.Alert::text));
        held.stream()
                .filter(cascade -> cascade.state() == Cascade.State.HELD)
                .limit(HELD_SHOWN)
                .map(Standing::describe)
                .forEach(alerts::add);
        long lost = new Positions(state)
                .lost().stream().mapToLong(Positions.LostRange::size).sum();
        return new Standing(true, held.size(), lost, alerts);
    }

    static String describe(Cascade held) {
        return "Holding the delete of " + held.root().typeName() + " "
                + held.root().qualifiedName() + ": it is past limits.cascade. Run 'topple held release " + held.id()
                + "', or discard it.";
    }

    Standing with(List<String> more) {
        return new Standing(
                serving,
                held,
                lostRecords,
                Stream.concat(alerts.stream(), more.stream()).toList());
    }
}
