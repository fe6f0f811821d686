package dev.topple.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import dev.topple.Catalog;
import dev.topple.fixtures.Hive;
import dev.topple.fixtures.Messages;
import dev.topple.fixtures.Trino;
import dev.topple.graph.Node;
import dev.topple.model.entity.DeleteMode;
import dev.topple.model.entity.EntityEvent;
import dev.topple.model.entity.Guid;
import dev.topple.model.hook.Draft;
import dev.topple.model.hook.HookMessage;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class RenameTest {
    private final Catalog catalog = Catalog.shipped()
            .send(
                    Hive.database("d"),
                    Hive.database("e"),
                    Hive.table("d.t", "a"),
                    Trino.catalog(),
                    Trino.schema("d"),
                    Trino.table("d.t", "a"));

    @Test
    void aRenamedTableKeepsItsGuidAndRenamesItsAlias() {
        List<Guid> before = List.of(
                catalog.node("d.t@primary").guid(),
                catalog.node("lake.d.t@trino").guid(),
                catalog.node("lake.d.t.a@trino").guid());

        catalog.send(Hive.renameTable("d.t", "d.u", List.of("a")));

        assertThat(List.of(
                        catalog.node("d.u@primary").guid(),
                        catalog.node("lake.d.u@trino").guid(),
                        catalog.node("lake.d.u.a@trino").guid()))
                .isEqualTo(before);
        assertThat(catalog.attributes("lake.d.u@trino"))
                .containsEntry("name", "u")
                .containsEntry("qualifiedName", "lake.d.u@trino");
        assertThat(catalog.events)
                .extracting(EntityEvent::previousName)
                .contains("d.t@primary", "lake.d.t@trino", "lake.d.t.a@trino");
        assertThat(catalog.deleted()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"a.b,at@sign,x.y@z,c@d.e", "d,d,lake,trino", "t.t,t,t,t.t"})
    void namesMayHoldDotsAndAtSigns(String table, String column, String newTable, String newColumn) {
        Catalog odd = Catalog.shipped()
                .send(
                        Hive.database("d"),
                        Hive.table("d." + table, column),
                        Trino.schema("d"),
                        Trino.table("d." + table, column));

        odd.send(Hive.renameTable("d." + table, "d." + newTable, List.of(column)))
                .send(Hive.renameColumn("d." + newTable, column, newColumn));

        assertThat(Sets.filter(odd.live(), name -> name.startsWith("lake.")))
                .containsExactlyInAnyOrder(
                        "lake.d@trino", Trino.name("d." + newTable), Trino.name("d." + newTable + "." + newColumn));
    }

    @Test
    void anAliasMovesToTheNewDatabasesSchemaInTheSameCatalog() {
        catalog.send(
                Messages.upsert(Messages.entity(
                        "trino_schema",
                        "other.e@trino",
                        "name",
                        "e",
                        "catalog",
                        Messages.ref("trino_catalog", "other@trino"),
                        "hive_db",
                        Messages.ref("hive_db", "e@primary"))),
                Trino.schema("e"));

        catalog.send(Hive.renameTable("d.t", "e.t", List.of("a")));

        assertThat(catalog.neighbours("lake.e.t@trino"))
                .containsExactly("e.t@primary", "lake.e.t.a@trino", "lake.e@trino");
        assertThat(catalog.send(Hive.dropDatabase("d")).deleted()).containsExactly("lake.d@trino", "d@primary");
    }

    @Test
    void anAliasWithNowhereToGoIsDeletedAndNeverLandsOnAnotherTablesAlias() {
        catalog.send(Hive.table("d.u", "a"), Trino.table("d.u", "a"));
        Node bystander = catalog.node("lake.d.u@trino");

        assertThat(catalog.send(Hive.renameTable("d.t", "e.u", List.of("a"))).deleted())
                .containsExactly("lake.d.t.a@trino", "lake.d.t@trino");
        assertThat(catalog.node("lake.d.u@trino")).isEqualTo(bystander);
    }

    @Test
    void aMovedTableIsSafeFromItsOldDatabaseBeforeTheClosingUpdateComes() {
        catalog.send(Hive.renameTable("d.t", "e.t", List.of("a")).subList(0, 3)).send(Hive.dropDatabase("d"));

        assertThat(catalog.live()).contains("e.t@primary", "e.t.a@primary");
    }

    @Test
    void aRenameOntoATakenNameMergesTheTwo() {
        Guid guid = catalog.node("d.t@primary").guid();
        catalog.send(
                Hive.table("d.u", "a", "b"),
                Messages.update("hive_table", "d.u@primary", "comment", "from the twin"),
                Hive.process("p", List.of(), List.of("d.u")));

        catalog.send(Hive.renameTable("d.t", "d.u", List.of("a")).subList(0, 3));

        assertThat(catalog.node("d.u@primary").guid()).isEqualTo(guid);
        assertThat(catalog.neighbours("d.u@primary"))
                .containsExactly(
                        "d.u.a@primary", "d.u.b@primary", "d.u@primary_storage", "d@primary", "lake.d.u@trino", "p");
        assertThat(catalog.attributes("d.u@primary")).containsEntry("comment", "from the twin");
        assertThat(catalog.deleted()).containsExactly("d.u.a@primary", "d.u@primary_storage", "d.u@primary");
        assertThat(catalog.deletionOf("d.u@primary").replacedBy()).isEqualTo(guid);
    }

    @Test
    void theTwinsChildGoesWithItIfItsSinglePlaceIsTaken() {
        catalog.send(Hive.table("d.u"))
                .send(Messages.update("hive_table", "d.t@primary", "qualifiedName", "d.u@primary"));

        assertThat(catalog.deleted()).containsExactly("d.u@primary_storage", "d.u@primary");
    }

    @Test
    void theTwinsDeleteComesBeforeTheRenameSoAnIndexByNameEndsRight() {
        catalog.send(Hive.table("d.u", "a"))
                .send(Hive.renameTable("d.t", "d.u", List.of("a")).get(0));

        assertThat(catalog.events)
                .filteredOn(event -> event.entity().qualifiedName().equals("d.u.a@primary"))
                .extracting(EntityEvent::operation)
                .containsExactly(EntityEvent.Operation.ENTITY_DELETE, EntityEvent.Operation.ENTITY_UPDATE);
    }

    @Test
    void aRenameThatSendsNoNameIsNoMove() {
        assertThat(catalog.send(Messages.update("hive_table", "d.t@primary", "qualifiedName", "d.old_t@primary"))
                        .deleted())
                .isEmpty();
    }

    @Test
    void anAliasMovesToASchemaOfTheRightNameThatIsNotLinkedYet() {
        catalog.send(Hive.table("e.t", "a"), Trino.table("e.t", "a"), Hive.table("d.u"), Trino.table("d.u"));

        catalog.send(Hive.renameTable("d.t", "e.t", List.of("a"))).send(Hive.renameTable("d.u", "e.v", List.of()));

        assertThat(Sets.filter(catalog.live(), name -> name.startsWith("lake.")))
                .containsExactly("lake.d@trino", "lake.e.t.a@trino", "lake.e.t@trino", "lake.e.v@trino");
    }

    @Test
    void aListThatComesWithARenameReplacesTheStoredOne() {
        assertThat(catalog.send(Messages.update(
                                "hive_table", "d.t@primary", "qualifiedName", "d.u@primary", "columns", List.of()))
                        .deleted())
                .contains("d.t.a@primary");
    }

    @ParameterizedTest
    @EnumSource
    void oneMessageMayWriteATwinAndRenameOntoIt(DeleteMode mode) {
        catalog.restart(Catalog.shippedRules(), new EngineSettings(mode, 100, 100, Duration.ofDays(1), List.of()));
        Draft renamed = Messages.draft(
                "hive_table",
                catalog.node("d.t@primary").guid().toString(),
                Messages.map("qualifiedName", "d.u@primary", "name", "u"),
                Messages.map());
        HookMessage.Upsert twin = Hive.table("d.u", "b");

        catalog.send(new HookMessage.Upsert(List.of(twin.entities().get(0), renamed), twin.referred()));

        assertThat(catalog.neighbours("d.u@primary")).contains("d.u.b@primary", "d@primary");
        assertThat(catalog.send(Hive.dropDatabase("d")).deleted()).doesNotHaveDuplicates();
    }

    @Test
    void twoColumnsThatStoodSideBySideAreNoTwins() {
        catalog.send(Hive.table("d.t", "a", "b"), Trino.table("d.t", "a", "b"));
        Guid retyped = catalog.node("d.t.b@primary").guid();

        assertThat(catalog.send(Hive.renameColumn("d.t", "a", "b")).events).isEmpty();
        assertThat(catalog.outcome().ignoredRenames()).isOne();
        assertThat(catalog.send(Hive.table("d.t", "b")).deleted()).containsExactly("lake.d.t.a@trino", "d.t.a@primary");
        assertThat(catalog.node("d.t.b@primary").guid()).isEqualTo(retyped);
    }

    @Test
    void theColumnsOfTwinTablesAreTwinsThoughTheTablesWereMergedFirst() {
        List<HookMessage> rename = Hive.renameTable("d.t", "d.u", List.of("a"));

        catalog.send(Hive.table("d.u", "a"), rename.get(2)).send(rename.get(0));

        assertThat(catalog.deletionOf("d.u.a@primary").replacedBy())
                .isEqualTo(catalog.node("d.u.a@primary").guid());
    }

    @Test
    void twoColumnsOfOneTableAreNoTwinsThoughOneWasWrittenByItself() {
        catalog.send(
                Hive.table("e.t", "a", "b"),
                Trino.table("e.t", "a", "b"),
                Messages.upsert(Messages.entity(
                        "hive_column",
                        "e.t.b@primary",
                        "name",
                        "b",
                        "type",
                        "int",
                        "table",
                        Messages.ref("hive_table", "e.t@primary"))));

        assertThat(catalog.send(Hive.renameColumn("e.t", "a", "b"), Hive.table("e.t", "b"))
                        .deleted())
                .containsExactly("lake.e.t.a@trino", "e.t.a@primary");
    }

    @Test
    void twoColumnsThatOnlyTrinoListedSideBySideAreNoTwins() {
        catalog.send(Trino.table("e.t", "a", "b"), Hive.table("e.u", "a"), Trino.table("e.u", "a", "b"));

        assertThat(catalog.send(Hive.renameColumn("e.t", "a", "b"), Hive.table("e.t", "b"))
                        .deleted())
                .containsExactly("lake.e.t.a@trino", "e.t.a@primary");
        assertThat(catalog.send(Hive.renameColumn("e.u", "a", "b"), Hive.table("e.u", "b"))
                        .deleted())
                .containsExactly("lake.e.u.a@trino", "e.u.a@primary");
    }

    @Test
    void aRenameIsTrueThoughTrinoHasSinceListedTheOldNameAgain() {
        long renamed = catalog.send(Hive.table("e.t", "a")).now() + 1;
        Guid column = catalog.node("e.t.a@primary").guid();

        catalog.send(Trino.table("e.t", "a", "b")).at(renamed, "late", Hive.renameColumn("e.t", "a", "b"));

        assertThat(catalog.node("e.t.b@primary").guid()).isEqualTo(column);
    }
}
