package dev.topple.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.topple.Catalog;
import dev.topple.fixtures.Hive;
import dev.topple.fixtures.Messages;
import dev.topple.graph.NameEntry;
import dev.topple.graph.Node;
import dev.topple.model.command.Action;
import dev.topple.model.entity.DeleteMode;
import dev.topple.model.hook.HookMessage;
import dev.topple.model.hook.Reference;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** References that name an entity by a supertype or with a guid that Atlas gave it, or that stand where no link can. */
class LooseReferencesTest {
    private static final String ATLAS_GUID = "0b7e7a52-3c1f-4d55-9d0e-5c1b7f1e2a11";
    private static final HookMessage WRITES_DATA_SET = Messages.upsert(
            Messages.entity("Process", "p", "name", "p", "outputs", List.of(Messages.ref("DataSet", "d.t@primary"))));

    private final Catalog catalog = Catalog.shipped().send(Hive.database("d"));

    static Stream<List<HookMessage>> waysToArrive() {
        return Stream.of(
                List.of(Hive.table("d.t")),
                List.of(Hive.process("q", List.of("d.t"), List.of("d.u"))),
                List.of(
                        Hive.table("d.old"),
                        Messages.update("hive_table", "d.old@primary", "qualifiedName", "d.t@primary")));
    }

    @ParameterizedTest
    @MethodSource("waysToArrive")
    void aShellOfASupertypeBecomesTheTableThatArrivesUnderItsName(List<HookMessage> arrival) {
        catalog.send(WRITES_DATA_SET).send(arrival);

        assertThat(catalog.state.live("DataSet", "d.t@primary")).isNull();
        assertThat(catalog.send(Hive.dropTable("d.t")).deleted()).contains("p");
    }

    @Test
    void aShellStaysIfItsLinksDoNotFitWhatArrives() {
        catalog.send(Messages.upsert(Messages.entity(
                "trino_table", "lake.d.t@trino", "name", "t", "hive_table", Messages.ref("DataSet", "d.t@primary"))));

        catalog.send(Messages.upsert(Messages.entity("hdfs_path", "d.t@primary", "name", "t", "path", "/t")));

        assertThat(catalog.state.live("DataSet", "d.t@primary")).isNotNull();
    }

    @Test
    void aLateReferenceByASupertypeFindsThatTheTableWasDropped() {
        long before = catalog.send(Hive.table("d.t")).now() + 1;

        assertThat(catalog.send(Hive.dropTable("d.t"))
                        .at(before, "late", WRITES_DATA_SET)
                        .deleted())
                .containsExactly("p");
        assertThat(catalog.shells()).isEmpty();
    }

    @Test
    void aGuidOfAtlasYieldsToTheNameBesideIt() {
        Reference database = new Reference(ATLAS_GUID, "hive_db", Map.of("qualifiedName", "d@primary"), null);

        catalog.send(Messages.upsert(Messages.draft(
                "hive_table",
                ATLAS_GUID.replace('0', '1'),
                Messages.map("qualifiedName", "d.t@primary", "name", "t"),
                Messages.map("db", database))));

        assertThat(catalog.neighbours("d.t@primary")).containsExactly("d@primary");
    }

    @Test
    void aGuidThatToppleGaveOutMeansThatEntityAndNoOther() {
        String gone = catalog.node("d@primary").guid().toString();
        catalog.send(new HookMessage.Delete(Hive.dropDatabase("d").targets(), true, DeleteMode.HARD));

        assertThat(catalog.refusal(Messages.upsert(Messages.draft(
                        "hive_db",
                        gone,
                        Messages.map("qualifiedName", "d@primary", "name", "d", "clusterName", "x"),
                        Messages.map()))))
                .startsWith("BAD_REFERENCE");
        assertThat(catalog.refusal(Messages.upsert(Messages.entity(
                        "hive_table",
                        "d.t@primary",
                        "name",
                        "t",
                        "db",
                        new Reference(gone, "hive_db", Map.of("qualifiedName", "d@primary"), null)))))
                .startsWith("BAD_REFERENCE");
    }

    @Test
    void aReferenceInATraitIsKeptAsItWasSentAndLinksNothing() {
        catalog.record("""
                {'type': 'ENTITY_CREATE', 'entities': [{'typeName': 'hive_table', 'values': {'qualifiedName': 'x', 'name': 'x'},
                  'traitNames': ['P'], 'traits': {'P': {'typeName': 'P', 'values': {'by': {'jsonClass': '$_Id', 'id': '-7'}}}}}]}
                """);

        assertThat(catalog.events.get(0).entity().annotations().toString()).contains("by={guid=-7");
        assertThat(catalog.neighbours("x")).isEmpty();
    }

    @Test
    void aReferenceBesideAnEnumsValueIsKeptAsItWasSent() {
        catalog.record("""
                {'type': 'ENTITY_CREATE', 'entities': [{'typeName': 'hive_db', 'values': {'qualifiedName': 'x', 'name': 'x',
                  'clusterName': 'c', 'ownerType': {'value': 'USER', 'by': {'jsonClass': '$_Id', 'id': '-7'}}}}]}
                """);

        assertThat(catalog.attributes("x").toString()).contains("by={guid=-7");
    }

    @Test
    void aShellOfASupertypeGoesWithATableThatIsOnlyEverDropped() {
        assertThat(catalog.send(WRITES_DATA_SET, Hive.dropTable("d.t")).deleted())
                .containsExactly("p", "d.t@primary");
        assertThat(catalog.shells()).isEmpty();
    }

    @Test
    void aShellOfASupertypeFollowsTheRenameOfATableThatWasNeverWritten() {
        catalog.send(WRITES_DATA_SET, Messages.update("hive_table", "d.t@primary", "qualifiedName", "d.u@primary"));

        assertThat(catalog.send(Hive.dropTable("d.u")).deleted()).containsExactly("p", "d.u@primary");
    }

    @Test
    void aDeleteMayNameBothTheShellOfASupertypeAndTheTable() {
        catalog.send(
                WRITES_DATA_SET,
                new HookMessage.Delete(
                        List.of(Messages.ref("DataSet", "d.t@primary"), Messages.ref("hive_table", "d.t@primary")),
                        true,
                        null));

        assertThat(catalog.deleted()).containsExactly("p", "d.t@primary");
    }

    @Test
    void aDatabaseDoesNotGuessThatAShellOfASupertypeIsOneOfItsTables() {
        assertThat(catalog.send(WRITES_DATA_SET, Hive.dropDatabase("d")).deleted())
                .containsExactly("d@primary");
    }

    static Stream<List<HookMessage>> waysToGo() {
        return Stream.of(
                List.of(Hive.dropTable("d.t")),
                List.of(Hive.dropDatabase("d")),
                List.of(
                        Messages.update("hive_table", "d.t@primary", "qualifiedName", "d.u@primary"),
                        Hive.dropTable("d.u")));
    }

    @ParameterizedTest
    @MethodSource("waysToGo")
    void aShellThatTheFirstReleaseLeftBesideItsTableGoesWithIt(List<HookMessage> departure) {
        leaveShellBesideTable();

        assertThat(catalog.send(departure).deleted()).contains("p");
    }

    @Test
    void suchAShellGoesWithAnOperatorsDeleteToo() {
        leaveShellBesideTable();

        catalog.command(new Action.Delete(Messages.ref("hive_table", "d.t@primary"), true, null, null));

        assertThat(catalog.deleted()).contains("p");
    }

    private void leaveShellBesideTable() {
        Node shell = catalog.send(WRITES_DATA_SET).node("d.t@primary");
        NameEntry held = catalog.state.names().get("DataSet", shell.name());
        catalog.state.names().put("DataSet", shell.name(), held.freed());
        // The shell goes by another name while the table arrives, so that the two are not merged.
        catalog.state.graph().putNode(shell.changed("hidden", true, shell.stamp()));
        catalog.state.names().put("DataSet", "hidden", held);
        catalog.send(Hive.table("d.t"));
        catalog.state.graph().putNode(shell);
        catalog.state.names().remove("DataSet", "hidden");
        catalog.state.names().put("DataSet", shell.name(), held);
        catalog.state.commit();
    }

    @Test
    void aDeleteByAGuidOfAtlasAloneIsRefused() {
        assertThat(catalog.refusal(new HookMessage.Delete(
                        List.of(new Reference(ATLAS_GUID, "hive_db", Map.of(), null)), true, null)))
                .startsWith("BAD_REFERENCE")
                .contains("Add its qualifiedName");
    }
}
