package dev.topple.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.topple.Catalog;
import dev.topple.fixtures.Hive;
import dev.topple.fixtures.Messages;
import dev.topple.fixtures.Trino;
import dev.topple.history.CascadeLog;
import dev.topple.model.command.Action;
import dev.topple.model.entity.DeleteMode;
import dev.topple.model.hook.Draft;
import dev.topple.model.hook.HookMessage;
import dev.topple.model.hook.Reference;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a message says exists, it does not delete. Where it says two things of one entity, an empty or a referred copy yields. */
class ReportedEntitiesTest {
    private final Catalog catalog = Catalog.shipped().send(Hive.database("d"));

    private static HookMessage.Upsert with(HookMessage.Upsert message, Draft last) {
        return new HookMessage.Upsert(
                Stream.concat(message.entities().stream(), Stream.of(last)).toList(), message.referred());
    }

    @Test
    void aColumnThatIsReportedWithNoTableStays() {
        catalog.send(Hive.table("d.t", "a"));

        catalog.send(Messages.upsert(Messages.draft(
                "hive_column",
                "-1",
                Messages.map("qualifiedName", "d.t.a@primary", "name", "a", "type", "int"),
                Messages.map("table", null))));

        assertThat(catalog.live()).contains("d.t.a@primary");
    }

    @Test
    void theCascadeOfADroppedColumnStopsAtWhatTheSameMessageReports() {
        catalog.send(Hive.table("d.t", "a"), Trino.table("d.t", "a"));

        catalog.send(with(
                Hive.table("d.t"),
                Messages.entity("trino_column", "lake.d.t.a@trino", "name", "a", "data_type", "int")));

        assertThat(catalog.deleted()).containsExactly("d.t.a@primary");
    }

    @Test
    void soDoesTheReleaseOfThatCascadeIfItWasHeld() {
        catalog.send(Hive.table("d.t", "a", "b"), Trino.table("d.t", "a", "b"));
        catalog.restart(
                Catalog.shippedRules(), new EngineSettings(DeleteMode.SOFT, 1, 3, Duration.ofDays(30), List.of()));
        catalog.send(with(
                Hive.table("d.t"),
                Messages.entity("trino_column", "lake.d.t.a@trino", "name", "a", "data_type", "int")));

        catalog.command(new Action.Release(
                Iterables.getOnlyElement(new CascadeLog(catalog.state).held()).id()));

        assertThat(catalog.deleted()).containsExactlyInAnyOrder("d.t.a@primary", "d.t.b@primary", "lake.d.t.b@trino");
    }

    @ParameterizedTest
    @CsvSource({"true,true", "true,false", "false,true", "false,false"})
    void ofTwoCopiesOfATableTheLaterOneSaysWhichColumnsItHas(boolean stored, boolean namesRelationship) {
        if (stored) {
            catalog.send(Hive.table("d.t", "a", "b"));
        }
        HookMessage.Upsert first = Hive.table("d.t", "a", "b");
        if (!namesRelationship) {
            first.referred()
                    .values()
                    .forEach(child -> child.relationships()
                            .put(
                                    "table",
                                    Reference.byGuid(first.entities().get(0).guid())));
        }

        catalog.send(with(
                first,
                Messages.entity(
                        "hive_table",
                        "d.t@primary",
                        "name",
                        "t",
                        "columns",
                        List.of(Messages.ref("hive_column", "d.t.a@primary")))));

        assertThat(catalog.deleted()).containsExactly("d.t.b@primary");
        assertThat(catalog.neighbours("d.t@primary"))
                .containsExactly("d.t.a@primary", "d.t@primary_storage", "d@primary");
    }

    /** Adds a process that reads a referred copy of the table, which lists these columns. */
    private static HookMessage.Upsert withReferredCopy(HookMessage.Upsert message, List<Reference> columns) {
        Map<String, Draft> referred = new HashMap<>(message.referred());
        referred.put(
                "-7",
                Messages.draft(
                        "hive_table",
                        "-7",
                        Messages.map("qualifiedName", "d.t@primary", "name", "t"),
                        Messages.map("columns", columns)));
        return with(
                new HookMessage.Upsert(message.entities(), referred),
                Messages.entity("Process", "p", "name", "p", "inputs", List.of(Reference.byGuid("-7"))));
    }

    @ParameterizedTest
    @CsvSource({"true,true", "true,false", "false,true", "false,false"})
    void aStubOfATableTakesBackNoColumn(boolean stored, boolean referred) {
        if (stored) {
            catalog.send(Hive.table("d.t", "a", "b"));
        }
        HookMessage.Upsert table = Hive.table("d.t", "a", "b");

        catalog.send(
                referred
                        ? withReferredCopy(table, List.of())
                        : with(
                                table,
                                Messages.draft(
                                        "hive_table",
                                        "-7",
                                        Messages.map("qualifiedName", "d.t@primary", "name", "t"),
                                        Messages.map("columns", null))));

        assertThat(catalog.deleted()).isEmpty();
        assertThat(catalog.neighbours("d.t@primary")).contains("d.t.a@primary", "d.t.b@primary");
    }

    @ParameterizedTest
    @CsvSource({"true", "false"})
    void aReferredCopyOfATableYieldsToTheOneAmongTheEntities(boolean stored) {
        if (stored) {
            catalog.send(Hive.table("d.t", "a", "b"));
        }

        catalog.send(withReferredCopy(Hive.table("d.t", "a"), List.of(Messages.ref("hive_column", "d.t.b@primary"))));

        assertThat(catalog.deleted()).containsExactly("d.t.b@primary");
        assertThat(catalog.neighbours("d.t@primary")).contains("d.t.a@primary");
    }
}
