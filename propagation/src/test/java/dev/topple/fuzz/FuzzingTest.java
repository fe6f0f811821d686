package dev.topple.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import com.code_intelligence.jazzer.junit.FuzzTest;
import com.google.common.collect.ImmutableList;
import dev.topple.Catalog;
import dev.topple.engine.EngineSettings;
import dev.topple.fixtures.Hive;
import dev.topple.fixtures.Trino;
import dev.topple.graph.GraphState;
import dev.topple.graph.TimeBound;
import dev.topple.history.Cascade;
import dev.topple.history.CascadeLog;
import dev.topple.model.command.Action;
import dev.topple.model.entity.DeleteMode;
import dev.topple.model.entity.Guid;
import dev.topple.model.hook.HookMessage;
import dev.topple.model.hook.Refusal.Reason;
import dev.topple.model.wire.EventWriter;
import dev.topple.pipeline.DeadLetter;
import dev.topple.pipeline.Input;
import dev.topple.storage.KeyValues;
import dev.topple.storage.MemoryKeyValues;
import dev.topple.storage.StoreException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * In a build, these replay the inputs that are kept beside them. To look for new ones:
 * {@code JAZZER_FUZZ=1 mvn test -Djazzer.hooks=true -pl propagation -am -Dtest=FuzzingTest#hookRecords -Dsurefire.failIfNoSpecifiedTests=false}
 */
class FuzzingTest {
    private static final ImmutableList<HookMessage> ESTATE = ImmutableList.of(
            Hive.database("d"),
            Hive.table("d.t", "a"),
            Trino.schema("d"),
            Trino.table("d.t", "a"),
            Hive.process("p", List.of("d.u"), List.of("d.t")));
    private static final EventWriter WRITER =
            new EventWriter(Catalog.shippedRules().model());

    /** Any bytes are applied or refused for a reason of their own, and leave a sound graph. */
    @FuzzTest(maxDuration = "1m")
    void hookRecords(byte[] record) {
        Catalog catalog = Catalog.shipped().send(ESTATE);

        catalog.accept("commands", Input.Channel.COMMAND, record);

        assertThat(catalog.deadLetters)
                .filteredOn(letter -> letter.reason() == Reason.INTERNAL_ERROR)
                .extracting(DeadLetter::detail)
                .isEmpty();
        catalog.events.forEach(WRITER::event);
    }

    /** Any sequence of well-formed messages over a few names, at any times, leaves a sound graph. */
    @FuzzTest(maxDuration = "1m")
    void histories(FuzzedDataProvider data) {
        Catalog catalog = Catalog.shipped();
        for (int left = 30; left > 0 && data.remainingBytes() > 0; left--) {
            String database = data.pickValue(List.of("d", "e"));
            String table = database + data.pickValue(List.of(".t", ".u"));
            String other = data.pickValue(List.of("d.t", "d.u", "e.t"));
            List<String> columns = data.pickValue(List.of(List.<String>of(), List.of("a"), List.of("a", "b")));
            List<HookMessage> choices = new ArrayList<>(List.of(
                    Hive.database(database),
                    Hive.table(table, columns),
                    Trino.schema(database),
                    Trino.table(table, columns),
                    Hive.insert(other, table, columns, 1),
                    Hive.dropTable(table),
                    Hive.dropDatabase(database),
                    Hive.renameColumn(table, "a", "b"),
                    new HookMessage.Delete(Hive.dropTable(table).targets(), false, DeleteMode.HARD)));
            choices.addAll(Hive.renameTable(table, other, columns));
            catalog.at(
                    data.consumeInt(0, 9),
                    data.pickValue(List.of("one", "two")),
                    data.consumeBoolean(),
                    data.pickValue(choices));
            if (data.consumeInt(0, 7) == 7) {
                List<Cascade> cascades = ImmutableList.copyOf(new CascadeLog(catalog.state).newestFirst(null));
                Guid id = cascades.isEmpty()
                        ? new Guid(0, 0)
                        : data.pickValue(cascades).id();
                catalog.command(data.consumeBoolean() ? new Action.Purge(id) : new Action.Restore(id));
            }
        }
        assertThat(catalog.deadLetters).extracting(DeadLetter::detail).isEmpty();
    }

    /** A damaged state record is read as something, or is a fault of the store. It never hangs or throws anything else. */
    @FuzzTest(maxDuration = "1m")
    void stateRecords(FuzzedDataProvider data) {
        KeyValues store = new MemoryKeyValues();
        new Catalog(Catalog.shippedRules(), EngineSettings.DEFAULT, GraphState.on(store))
                .send(ESTATE)
                .send(Hive.dropTable("d.t"));
        byte[] key = data.pickValue(store.keys(new byte[0], new byte[] {(byte) 0xFF}, 100));
        byte[] record = Arrays.copyOf(store.get(key), store.get(key).length - data.consumeInt(0, 2));
        while (data.remainingBytes() > 0) {
            record[data.consumeInt(0, record.length - 1)] = data.consumeByte();
        }
        store.put(key, record);

        assertThat(catchThrowable(() -> readAll(GraphState.on(store))))
                .satisfiesAnyOf(
                        thrown -> assertThat(thrown).isNull(),
                        thrown -> assertThat(thrown).isInstanceOf(StoreException.class));
    }

    private static void readAll(GraphState state) {
        state.graph().nodes(null).forEachRemaining(node -> {
            state.graph().body(node.guid());
            state.graph().links(node.guid()).forEachRemaining(link -> {});
        });
        state.names().all().forEachRemaining(state.names()::entry);
        CascadeLog log = new CascadeLog(state);
        log.newestFirst(null)
                .forEachRemaining(cascade -> log.members(cascade.id(), 0).forEachRemaining(member -> {}));
        state.clock().latestTime(TimeBound.NONE);
    }
}
