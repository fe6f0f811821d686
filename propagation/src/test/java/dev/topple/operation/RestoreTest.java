package dev.topple.operation;

import static org.assertj.core.api.Assertions.assertThat;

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
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Restore says what is true, and what it skipped can be restored later. Steps are three entities long here. */
class RestoreTest {
    private static final long DAY = Duration.ofDays(1).toMillis();

    private final Catalog catalog = new Catalog(Catalog.shippedRules(), settings(1000), GraphState.inMemory())
            .send(
                    Hive.database("d"),
                    Hive.table("d.t", "a"),
                    Hive.table("d.u", "a"),
                    Trino.catalog(),
                    Trino.schema("d"),
                    Trino.table("d.t", "a"),
                    Hive.process("p", List.of("d.u"), List.of("d.t")));
    private final Set<String> before = catalog.snapshot();

    private static EngineSettings settings(int cascadeLimit) {
        return new EngineSettings(DeleteMode.SOFT, cascadeLimit, 3, Duration.ofDays(30), List.of());
    }

    private CommandResult restore(Guid cascade) {
        return catalog.command(new Action.Restore(cascade));
    }

    private String stateOf(Guid cascade) {
        return new CascadeLog(catalog.state).get(cascade).state().name();
    }

    @Test
    void whatWasReachedThroughASkippedTableIsSkippedAndCanBeRestoredOnceTheNameIsFree() {
        Guid old = catalog.send(Hive.dropTable("d.t")).lastCascade();
        Set<String> recreated = catalog.send(Hive.table("d.t", "a")).snapshot();

        assertThat(restore(old).counts()).containsEntry("restored", 0L).containsEntry("skipped", 6L);
        assertThat(catalog.snapshot()).isEqualTo(recreated);
        assertThat(stateOf(old)).isEqualTo("DELETED");

        catalog.send(Hive.dropTable("d.t"));
        restore(old);
        assertThat(catalog.snapshot()).isEqualTo(before);
        assertThat(stateOf(old)).isEqualTo("RESTORED");
    }

    @Test
    void anAliasWaitsForItsSkippedTableThoughItsSchemaComesBack() {
        Guid old = catalog.send(Hive.dropDatabase("d")).lastCascade();
        catalog.send(Hive.table("d.t"));

        assertThat(restore(old).notes())
                .contains("trino_table lake.d.t@trino: it went with hive_table d.t@primary, which is not restored.");
        assertThat(catalog.live())
                .contains("d@primary", "d.u@primary", "lake.d@trino")
                .doesNotContain("lake.d.t@trino", "lake.d.t.a@trino", "p");
        assertThat(stateOf(old)).isEqualTo("PARTLY_RESTORED");

        catalog.send(Hive.dropTable("d.t"));
        catalog.command(new Action.RestoreUnder("hive_db", "d@primary", catalog.now() + 1));
        restore(old);
        assertThat(catalog.snapshot()).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource({"d.t,d.u", "d.u,d.t"})
    void aProcessComesBackWithWhicheverOfItsOutputsDoes(String taken, String free) {
        Guid old = catalog.send(Hive.process("both", List.of(), List.of("d.t", "d.u")), Hive.dropDatabase("d"))
                .lastCascade();
        catalog.send(Hive.table(taken));

        assertThat(restore(old).notes()).noneMatch(note -> note.contains("both"));
        assertThat(catalog.neighbours("both")).containsExactly(free + "@primary");
    }

    @Test
    void aColumnThatWasTriedBeforeItsTableCanBeRestoredAfterIt() {
        Guid column = catalog.send(Hive.table("d.t")).lastCascade();
        Guid table = catalog.send(Hive.dropTable("d.t")).lastCascade();

        assertThat(restore(column).counts()).containsEntry("restored", 0L).containsEntry("skipped", 2L);
        restore(table);
        restore(column);

        assertThat(catalog.snapshot()).isEqualTo(before);
    }

    @Test
    void aRestoredCascadeCanBeNeitherRestoredAgainNorPurged() {
        Guid cascade = catalog.send(Hive.dropTable("d.t")).lastCascade();
        restore(cascade);

        assertThat(restore(cascade).refusal())
                .endsWith("is restored already, and nothing of it is left to bring back.");
        assertThat(catalog.command(new Action.Purge(cascade)).refusal()).endsWith("is restored.");
        assertThat(stateOf(cascade)).isEqualTo("RESTORED");
    }

    @Test
    void aCascadeThatAnEarlierReleaseMarkedRestoredGivesBackWhatItSkipped() {
        Guid cascade = catalog.send(Hive.dropTable("d.t")).lastCascade();
        CascadeLog log = new CascadeLog(catalog.state);
        log.put(log.get(cascade).in(Cascade.State.RESTORED));

        restore(cascade);

        assertThat(catalog.snapshot()).isEqualTo(before);
    }

    @Test
    void purgingAPartlyRestoredCascadeRemovesOnlyWhatWasSkipped() {
        Guid old = catalog.send(Hive.dropDatabase("d")).lastCascade();
        catalog.send(Hive.table("d.t"));
        long skipped = restore(old).counts().get("skipped");
        Set<String> live = catalog.snapshot();

        assertThat(catalog.command(new Action.Purge(old)).counts()).containsEntry("purged", skipped);
        assertThat(catalog.softDeleted()).isEmpty();
        assertThat(catalog.snapshot()).isEqualTo(live);
    }

    @Test
    void aTableThatComesBackUnderADeletedDatabaseIsNoted() {
        Guid table = catalog.send(Hive.dropTable("d.u")).lastCascade();
        catalog.send(Hive.dropDatabase("d"));

        assertThat(restore(table).notes())
                .containsExactly(
                        "hive_table d.u@primary is restored, but hive_db d@primary, which it belongs to, is deleted.");
    }

    @Test
    void aTableWithNoLinkToItsDeletedDatabaseIsNotedToo() {
        Guid table = catalog.send(
                        Messages.upsert(Messages.entity("hive_table", "d.v@primary", "name", "v")),
                        Hive.dropTable("d.v"))
                .lastCascade();
        catalog.send(Hive.dropDatabase("d"));

        assertThat(restore(table).notes()).singleElement().asString().contains("hive_db d@primary");
    }

    @Test
    void aTableWhoseDatabaseWasCreatedAnewComesBackInTheNewOne() {
        Guid table = catalog.send(Hive.dropTable("d.u")).lastCascade();
        catalog.send(Hive.dropDatabase("d"), Hive.database("d"));

        assertThat(restore(table).notes()).isEmpty();
        assertThat(catalog.neighbours("d.u@primary")).contains("d@primary");
    }

    @Test
    void theAgeOfAHeldDropCountsFromItsRelease() {
        catalog.restart(Catalog.shippedRules(), settings(5));
        Guid held =
                catalog.send(Hive.dropDatabase("d")).outcome().cascades().get(0).id();
        long dayEight = catalog.now() + 8 * DAY;
        catalog.receivingAt(dayEight).command(new Action.Release(held));

        assertThat(catalog.command(new Action.PurgeBefore(dayEight - 7 * DAY)).counts())
                .containsEntry("purged", 0L);
        assertThat(catalog.command(new Action.RepublishDeletes(dayEight - DAY)).counts())
                .containsEntry("republished", 11L);
        assertThat(catalog.command(new Action.PurgeBefore(dayEight + 1)).counts())
                .containsEntry("purged", 11L);
    }

    @Test
    void theAgeOfADropCountsFromItsReceiptWhateverTimeItStates() {
        long dayEight = catalog.now() + 8 * DAY;
        catalog.receivingAt(dayEight).send(Hive.dropTable("d.u")).at(dayEight * 10, "hook", Hive.dropTable("d.t"));

        assertThat(catalog.command(new Action.PurgeBefore(dayEight)).counts()).containsEntry("purged", 0L);
        catalog.command(new Action.PurgeBefore(dayEight + 1));
        assertThat(catalog.softDeleted()).isEmpty();
    }
}
