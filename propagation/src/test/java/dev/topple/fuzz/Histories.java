package dev.topple.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import dev.topple.Catalog;
import dev.topple.engine.EngineSettings;
import dev.topple.fixtures.Hive;
import dev.topple.fixtures.Messages;
import dev.topple.fixtures.Trino;
import dev.topple.graph.GraphState;
import dev.topple.history.Cascade;
import dev.topple.history.CascadeLog;
import dev.topple.model.command.Action;
import dev.topple.model.entity.DeleteMode;
import dev.topple.model.entity.Guid;
import dev.topple.model.hook.Draft;
import dev.topple.model.hook.HookMessage;
import dev.topple.model.wire.HookWriter;
import dev.topple.operation.Tidying;
import dev.topple.pipeline.Input;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Plays well-formed messages and commands over a few names, in any order and at any times. */
final class Histories {
    private static final long RECEIPT = 10;
    private static final long FAR_AHEAD = Duration.ofDays(1).toMillis();

    private final Choices choices;
    private final Catalog catalog;

    private Histories(Choices choices) {
        this.choices = choices;
        int cascadeLimit = choices.oneOf(List.of(1000, 1000, 4));
        int stepSize = choices.oneOf(List.of(1000, 1, 3));
        catalog = new Catalog(
                Catalog.shippedRules(),
                new EngineSettings(DeleteMode.SOFT, cascadeLimit, stepSize, Duration.ofDays(30), List.of()),
                GraphState.inMemory());
    }

    /** The catalog has checked the graph and the events after each record. */
    static Catalog play(Choices choices) {
        Histories history = new Histories(choices);
        for (int left = 1 + choices.below(30); left > 0; left--) {
            history.sendMessage();
            if (choices.oneIn(5)) {
                history.sendCommand();
            }
        }
        history.finishCommands();
        return history.catalog;
    }

    /** Without a time of receipt, a time that is far ahead is stored, as release 0.1.0 stored it. */
    private void sendMessage() {
        long time = choices.oneIn(20) ? FAR_AHEAD : choices.below(10);
        byte[] record = HookWriter.write(Messages.notification(message(), time, choices.oneIn(2)));
        catalog.receivingAt(choices.oneIn(2) ? 0 : RECEIPT)
                .accept(choices.oneOf(List.of("one", "two")), Input.Channel.HOOK, record);
    }

    private HookMessage message() {
        String database = choices.oneOf(List.of("d", "e"));
        String table = database + choices.oneOf(List.of(".t", ".u"));
        String other = choices.oneOf(List.of("d.t", "d.u", "e.t", "d.t.a"));
        List<String> columns = choices.oneOf(List.of(List.of(), List.of("a"), List.of("a", "b")));
        HookMessage.Upsert whole = Hive.table(table, columns);
        Draft bare = Messages.entity("hive_table", table + Hive.NAMESPACE, "name", "t", "columns", List.of());
        List<HookMessage> messages = new ArrayList<>(List.of(
                Hive.database(database),
                whole,
                Messages.upsert(bare),
                new HookMessage.Upsert(List.of(whole.entities().get(0), bare), whole.referred()),
                Trino.schema(database),
                Trino.table(table, columns),
                Hive.insert(other, table, columns, 1),
                Hive.process("p", List.of(table), choices.oneIn(2) ? List.of() : List.of(other)),
                Messages.upsert(Messages.entity(
                        "Process",
                        "q",
                        "name",
                        "q",
                        "outputs",
                        List.of(
                                Messages.ref("DataSet", table + Hive.NAMESPACE),
                                Messages.ref("hive_table", other + Hive.NAMESPACE)))),
                Hive.dropTable(table),
                Hive.dropDatabase(database),
                Hive.renameColumn(table, "a", "b"),
                new HookMessage.Delete(Hive.dropTable(table).targets(), choices.oneIn(2), DeleteMode.HARD)));
        messages.addAll(Hive.renameTable(table, other, columns));
        return choices.oneOf(messages);
    }

    /** Some commands are left between two steps, so that messages and other commands come in between. */
    private void sendCommand() {
        List<Cascade> cascades = ImmutableList.copyOf(new CascadeLog(catalog.state).newestFirst(null));
        Guid id = cascades.isEmpty() ? new Guid(0, 0) : choices.oneOf(cascades).id();
        catalog.receivingAt(0)
                .start(choices.oneOf(List.of(
                        new Action.Restore(id),
                        new Action.Restore(id),
                        new Action.RestoreUnder("hive_db", "d@primary", 0),
                        new Action.Release(id),
                        new Action.Discard(id),
                        new Action.Purge(id),
                        new Action.PurgeBefore(choices.below(12)),
                        new Action.RepublishDeletes(choices.below(12)),
                        new Tidying(catalog.engine())
                                .look(catalog.now(), 100)
                                .map(Action.class::cast)
                                .orElse(new Action.Checkpoint()))));
        if (!choices.oneIn(4)) {
            finishCommands();
        }
    }

    private void finishCommands() {
        for (int steps = 0; catalog.receivingAt(0).nextStep(); steps++) {
            assertThat(steps).as("the steps of commands that should end").isLessThan(10_000);
        }
    }
}
