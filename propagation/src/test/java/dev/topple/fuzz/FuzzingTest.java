package dev.topple.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import com.code_intelligence.jazzer.junit.FuzzTest;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Streams;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.Catalog;
import dev.topple.engine.Engine;
import dev.topple.engine.EngineSettings;
import dev.topple.fixtures.Hive;
import dev.topple.fixtures.Messages;
import dev.topple.fixtures.Trino;
import dev.topple.graph.GraphState;
import dev.topple.graph.TimeBound;
import dev.topple.history.Cascade;
import dev.topple.history.CascadeLog;
import dev.topple.model.command.Action;
import dev.topple.model.hook.HookMessage;
import dev.topple.model.hook.Refusal.Reason;
import dev.topple.model.wire.EventWriter;
import dev.topple.operation.Tidying;
import dev.topple.pipeline.DeadLetter;
import dev.topple.pipeline.Input;
import dev.topple.storage.KeyValues;
import dev.topple.storage.MemoryKeyValues;
import dev.topple.storage.StoreException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/**
 * Three targets. Every build runs each on inputs from fixed seeds, and on those that are kept beside it. The catalog writes
 * each event as JSON. To look for new inputs:
 * {@code JAZZER_FUZZ=1 mvn test -Djazzer.hooks=true -pl propagation -am -Dtest=FuzzingTest#hookRecords -Dsurefire.failIfNoSpecifiedTests=false}
 */
class FuzzingTest {
    /** Multiplies the number of seeds, for a longer run. */
    private static final int SCALE = Integer.getInteger("topple.fuzz.scale", 1);

    private static final ImmutableList<HookMessage> ESTATE = ImmutableList.of(
            Hive.database("d"),
            Hive.table("d.t", "a"),
            Trino.schema("d"),
            Trino.table("d.t", "a"),
            Hive.process("p", List.of("d.u"), List.of("d.t")),
            Hive.table("d.gone", "a"),
            Hive.process("q", List.of("d.u"), List.of("d.gone")),
            Hive.dropTable("d.gone"));

    @FuzzTest(maxDuration = "10m")
    void hookRecords(byte[] record) {
        applyOrRefuse(record);
    }

    @FuzzTest(maxDuration = "10m")
    void histories(FuzzedDataProvider data) {
        playHistory(Choices.of(data));
    }

    @FuzzTest(maxDuration = "10m")
    void stateRecords(FuzzedDataProvider data) {
        readDamagedState(Choices.of(data));
    }

    @Test
    void mutatedRecordsAreAppliedOrRefusedForAReasonOfTheirOwn() {
        MutatedRecords records =
                new MutatedRecords(Catalog.shipped().send(ESTATE).lastCascade());
        assertThat(records.valid().map(FuzzingTest::applyOrRefuse)).containsOnly("applied");

        assertThat(forSeeds(2000, choices -> applyOrRefuse(records.next(choices))))
                .contains(
                        "applied",
                        "MALFORMED_JSON",
                        "MALFORMED_MESSAGE",
                        "BAD_ENCODING",
                        "BAD_REFERENCE",
                        "INVALID_ATTRIBUTE");
    }

    @Test
    void seededHistoriesLeaveASoundGraph() {
        assertThat(forSeeds(600, FuzzingTest::playHistory).stream().flatMap(List::stream))
                .contains(
                        Cascade.State.HELD,
                        Cascade.State.RESTORED,
                        Cascade.State.PARTLY_RESTORED,
                        Cascade.State.PURGED);
    }

    @Test
    void seededDamageToAStateRecordIsAFaultOfTheStoreOrGoesUnnoticed() {
        assertThat(forSeeds(1000, FuzzingTest::readDamagedState)).contains(true);
    }

    /** Returns the distinct results, so that a test can show that its inputs went far enough. */
    private static <R> Set<R> forSeeds(int seeds, Function<Choices, R> target) {
        Set<R> results = new HashSet<>();
        for (int seed = 0; seed < seeds * SCALE; seed++) {
            try {
                results.add(target.apply(Choices.seeded(seed)));
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("With seed " + seed + ": " + e, e);
            }
        }
        return results;
    }

    /** Any bytes are applied or refused for a reason of their own, and leave a sound graph that can still be dropped. */
    @CanIgnoreReturnValue
    private static String applyOrRefuse(byte[] record) {
        Catalog catalog = Catalog.shipped().send(ESTATE);

        catalog.accept("commands", Input.Channel.COMMAND, record);
        String result = catalog.deadLetters.isEmpty()
                ? "applied"
                : catalog.deadLetters.get(0).reason().name();
        catalog.command(new Action.Delete(Messages.ref("hive_db", "d@primary"), true, null, null));

        assertThat(catalog.deadLetters)
                .as(() -> "the bugs set off by " + new String(record, UTF_8))
                .filteredOn(letter -> letter.reason() == Reason.INTERNAL_ERROR)
                .extracting(DeadLetter::stackTrace)
                .isEmpty();
        return result;
    }

    /** Any history leaves a sound graph, and only a time that is far ahead is refused. Returns the states of its cascades. */
    @CanIgnoreReturnValue
    private static List<Cascade.State> playHistory(Choices choices) {
        Catalog catalog = Histories.play(choices);

        assertThat(catalog.deadLetters)
                .filteredOn(letter -> letter.reason() != Reason.FUTURE_TIME)
                .extracting(letter -> letter.detail() + letter.stackTrace())
                .isEmpty();
        return Streams.stream(new CascadeLog(catalog.state).newestFirst(null))
                .map(Cascade::state)
                .toList();
    }

    /** A damaged state record is read as something, or is a fault of the store. Returns true for the latter. */
    @CanIgnoreReturnValue
    private static boolean readDamagedState(Choices choices) {
        KeyValues store = new MemoryKeyValues();
        new Catalog(Catalog.shippedRules(), EngineSettings.DEFAULT, GraphState.on(store))
                .send(ESTATE)
                .command(new Action.Checkpoint());
        byte[] key = choices.oneOf(store.keys(new byte[0], new byte[] {(byte) 0xFF}, 100));
        byte[] record =
                Arrays.copyOf(store.get(key), store.get(key).length - (choices.oneIn(8) ? 1 + choices.below(2) : 0));
        for (int left = 1 + choices.below(4); left > 0; left--) {
            record[choices.below(record.length)] = (byte) choices.below(256);
        }
        store.put(key, record);

        try {
            readAll(GraphState.on(store));
            return false;
        } catch (StoreException e) {
            return true;
        }
    }

    private static void readAll(GraphState state) {
        EventWriter writer = new EventWriter(Catalog.shippedRules().model());
        state.graph().nodes(null).forEachRemaining(node -> {
            writer.entity(state.graph().entity(node));
            state.graph().links(node.guid()).forEachRemaining(link -> {});
        });
        state.names().all().forEachRemaining(listing -> state.names().entry(listing));
        CascadeLog log = new CascadeLog(state);
        log.newestFirst(null)
                .forEachRemaining(cascade -> log.members(cascade.id(), 0).forEachRemaining(member -> {}));
        state.clock().latestTime(TimeBound.NONE);
        Engine engine = new Engine(Catalog.shippedRules(), EngineSettings.DEFAULT, state);
        new Tidying(engine).look(Long.MAX_VALUE >> 16, 100);
        engine.typesMissingFromModel();
    }
}
