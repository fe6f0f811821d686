package dev.topple.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.topple.Catalog;
import dev.topple.fixtures.Hive;
import dev.topple.fixtures.Messages;
import dev.topple.model.command.Action;
import dev.topple.model.hook.Draft;
import dev.topple.model.hook.HookMessage;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A name that fits is enough to take a child, but it does not outweigh a link to another parent. */
class ChildRuleTest {
    private static final HookMessage ORDERS = tableIn("shop.eu", "shop.eu.orders");

    private final Catalog catalog =
            Catalog.shipped().at(1, "hive", Hive.database("shop")).at(2, "hive", Hive.database("shop.eu"));

    /** A table with one column, in a database that its name need not show. */
    private static HookMessage tableIn(String database, String table) {
        HookMessage.Upsert plain = Hive.table(table, "x");
        Draft draft = plain.entities().get(0);
        draft.relationships().put("db", Messages.ref("hive_db", database + Hive.NAMESPACE));
        draft.attributes().put("name", table.substring(table.lastIndexOf('.') + 1));
        return plain;
    }

    @Test
    void aDatabaseSparesTheTablesOfADatabaseWhoseNameStartsWithItsOwn() {
        assertThat(catalog.send(ORDERS, Hive.table("shop.a"), Hive.dropDatabase("shop"))
                        .deleted())
                .containsExactly("shop.a@primary_storage", "shop.a@primary", "shop@primary");
    }

    @Test
    void aTableSparesTheColumnsOfAnotherTable() {
        assertThat(catalog.send(ORDERS, Hive.table("shop.eu"), Hive.dropTable("shop.eu"))
                        .deleted())
                .containsExactly("shop.eu@primary_storage", "shop.eu@primary");
    }

    @Test
    void aDatabaseSparesATableOfAnotherCatalogThatIsKnownOnlyByReference() {
        assertThat(catalog.send(tableIn("spark:shop", "shop.t"), Hive.dropDatabase("shop"))
                        .deleted())
                .containsExactly("shop@primary");
    }

    @Test
    void aNameWithNoNamespaceHasNoChildrenInAnyNamespace() {
        catalog.send(Messages.upsert(
                Messages.entity("hive_db", "shop", "name", "shop", "clusterName", "x"),
                Messages.entity("hive_table", "shop.t", "name", "t"),
                Messages.entity("hive_table", "shop.t@prod", "name", "t")));

        assertThat(catalog.send(Messages.delete("hive_db", "shop")).deleted()).containsExactly("shop.t", "shop");
    }

    @ParameterizedTest
    @CsvSource({"shop.eu,shop.eu.orders", "spark:shop,shop.orders"})
    void aTableThatComesLateIsSparedAsItWouldHaveBeenInTime(String database, String table) {
        catalog.at(9, "hive", Hive.dropDatabase("shop")).at(5, "late", tableIn(database, table));

        assertThat(catalog.live()).contains(table + "@primary", table + ".x@primary");
        assertThat(catalog.at(6, "late", tableIn("shop", "shop.own")).events).isEmpty();
    }

    @Test
    void aLateLinkToAnUnknownColumnOfALiveTableIsMade() {
        catalog.at(3, "hive", ORDERS).at(9, "hive", Hive.dropDatabase("shop"));

        catalog.at(
                5,
                "late",
                Messages.upsert(Messages.entity(
                        "Process",
                        "p",
                        "name",
                        "p",
                        "outputs",
                        List.of(Messages.ref("hive_column", "shop.eu.orders.y@primary")))));

        assertThat(catalog.neighbours("p")).containsExactly("shop.eu.orders.y@primary");
    }

    @Test
    void restoreUnderADatabaseLeavesTheDropsOfAnotherAlone() {
        catalog.send(ORDERS, Hive.table("shop.a"), Hive.dropTable("shop.eu.orders"), Hive.dropTable("shop.a"));

        catalog.command(new Action.RestoreUnder("hive_db", "shop@primary", 0));

        assertThat(catalog.live()).contains("shop.a@primary").doesNotContain("shop.eu.orders@primary");
    }

    @Test
    void aRenameIntoADatabaseWhoseNameStartsTheOldOnesIsAMove() {
        catalog.send(
                ORDERS,
                Messages.update("hive_table", "shop.eu.orders@primary", "qualifiedName", "shop.orders@primary"));

        assertThat(catalog.send(Hive.dropDatabase("shop.eu")).deleted()).containsExactly("shop.eu@primary");
        assertThat(catalog.neighbours("shop.orders@primary")).contains("shop@primary");
    }

    @Test
    void aDatabaseThatWasNeverSeenTakesTheTablesNamedAfterItOnce() {
        catalog.send(Messages.upsert(Messages.entity("hive_table", "d.t@primary", "name", "t")));

        assertThat(catalog.send(new HookMessage.Delete(Hive.dropDatabase("d").targets(), false, null)).events)
                .isEmpty();
        assertThat(catalog.send(Messages.delete("hive_db", "d@primary", "d@primary"))
                        .deleted())
                .containsExactly("d.t@primary", "d@primary");
        assertThat(catalog.send(Hive.dropDatabase("d")).events).isEmpty();
        assertThat(catalog.shells()).isEmpty();
        assertThat(catalog.state.names().get("hive_db", "d@primary").holders())
                .as("what seeds the next guid")
                .isZero();
    }

    @Test
    void theFingerprintIsNotThatOfTheRulesThatWentByNameAlone(@TempDir Path folder) {
        assertThat(Catalog.rules(
                                folder,
                                "{}",
                                "{'action': 'ADD_CHILD_RULE', 'typeName': 'hive_db', 'params': {'childType': 'hive_table', 'separator': '.'}}")
                        .fingerprint())
                .isNotEqualTo("181b9f4cdf6c");
    }

    private static HookMessage writes(String process, String typeName, String output) {
        return Messages.upsert(Messages.entity(
                "Process", process, "name", process, "outputs", List.of(Messages.ref(typeName, output))));
    }

    @Test
    void aTableWithNoLinkBelongsToTheLiveDatabaseWithTheLongestNameThatFits() {
        catalog.send(
                writes("p", "hive_table", "shop.eu.orders@primary"),
                Messages.upsert(Messages.entity("hive_table", "shop.eu.returns@primary", "name", "returns")),
                writes("q", "hive_table", "shop.us.orders@primary"));

        assertThat(catalog.send(Hive.dropDatabase("shop")).deleted())
                .containsExactly("q", "shop.us.orders@primary", "shop@primary");
        assertThat(catalog.send(Hive.dropDatabase("shop.eu")).deleted())
                .containsExactlyInAnyOrder("p", "shop.eu.orders@primary", "shop.eu.returns@primary", "shop.eu@primary");
    }

    @ParameterizedTest
    @CsvSource({"hive_table,orders@primary", "hive_column,orders.x@primary"})
    void aLateLinkIntoALiveDatabaseWithALongerNameIsMade(String typeName, String name) {
        catalog.at(9, "hive", Hive.dropDatabase("shop")).at(5, "late", writes("p", typeName, "shop.eu." + name));

        assertThat(catalog.neighbours("p")).containsExactly("shop.eu." + name);
        assertThat(catalog.at(6, "late", writes("q", typeName, "shop.us." + name))
                        .deleted())
                .containsExactly("q");
    }
}
