package dev.topple.operation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.topple.Catalog;
import dev.topple.fixtures.Hive;
import dev.topple.fixtures.Trino;
import dev.topple.model.command.Action;
import dev.topple.model.command.Document;
import dev.topple.model.command.Scope;
import dev.topple.operation.Absence.Verdict;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AbsenceTest {
    private static final Action.Cover HIVE = new Action.Cover(
            List.of(new Scope("hive_db", "", "@primary"), new Scope("hive_table", "", "@primary")),
            List.of(new Scope("hive_table", "hole.", "@primary")),
            Map.of());

    private final Catalog catalog =
            Catalog.shipped().send(Hive.database("sales"), Hive.table("sales.orders", "id", "card"));

    private Verdict of(String type, String name) {
        return new Absence(catalog.engine()).of(new Document("7", type, name));
    }

    private boolean mayPrune(String type, String name) {
        return new Absence(catalog.engine()).mayPrune(catalog.state.live(type, name), Map.of());
    }

    @Test
    void callsANameStaleOnlyWhereABackfillWouldHaveSeenIt() {
        assertThat(of("hive_table", "sales.old@primary")).isEqualTo(Verdict.UNKNOWN);
        assertThat(catalog.command(HIVE).counts()).containsEntry("recorded", 2L);
        assertThat(catalog.command(HIVE).counts()).containsEntry("recorded", 0L);

        assertThat(List.of(
                        of("hive_table", "sales.old@primary"),
                        of("hive_column", "sales.old.id@primary"),
                        of("hive_column", "sales.orders.old@primary"),
                        of("hive_storagedesc", "sales.old@primary_storage")))
                .containsOnly(Verdict.STALE);
        assertThat(List.of(
                        of("hive_table", "sales.old@other"),
                        of("hive_table", "hole.t@primary"),
                        of("hive_column", "hole.t.id@primary"),
                        of("hive_table", "sales.t_temp-1f@primary"),
                        of("hive_table", "sales.values__tmp__table__1@primary"),
                        of("hive_process", "sales.old@primary")))
                .containsOnly(Verdict.UNKNOWN);
        assertThat(of("hive_table", "Sales.Orders@primary")).isEqualTo(Verdict.LIVE);
    }

    @Test
    void takesAHoleOverAnEarlierRunThatCoveredIt() {
        catalog.command(new Action.Cover(List.of(new Scope("hive_table", "hole.", "@primary")), List.of(), Map.of()));
        catalog.command(HIVE);

        assertThat(of("hive_table", "hole.t@primary")).isEqualTo(Verdict.UNKNOWN);
    }

    @Test
    void sparesADocumentWhoseIdIsThatOfALiveEntity() {
        catalog.command(HIVE);
        String guid =
                catalog.state.live("hive_table", "sales.orders@primary").guid().toString();
        assertThat(new Absence(catalog.engine()).of(new Document(guid, "hive_table", "sales.former@primary")))
                .isEqualTo(Verdict.LIVE);
    }

    @Test
    void judgesAnAliasByItsHiveSource() {
        catalog.command(HIVE);
        catalog.command(new Action.Cover(
                List.of(new Scope("trino_table", "lake.", "@t"), new Scope("trino_table", "pg.", "@t")),
                List.of(),
                Map.of("lake", "primary")));

        assertThat(of("trino_table", "lake.sales.old@t")).isEqualTo(Verdict.STALE);
        assertThat(List.of(
                        of("trino_table", "lake.sales.orders@t"),
                        of("trino_column", "lake.sales.orders.card@t"),
                        of("trino_table", "pg.public.new@t")))
                .containsOnly(Verdict.UNKNOWN);
    }

    @Test
    void prunesAnAliasOnlyOnceHiveIsKnownNotToHaveItsSource() {
        catalog.send(
                Trino.catalog(),
                Trino.schema("sales"),
                Trino.table("sales.orders", "id"),
                Trino.table("sales.guess", "id"));
        assertThat(mayPrune("trino_table", Trino.name("sales.guess"))).isFalse();
        catalog.command(HIVE);

        assertThat(mayPrune("trino_table", Trino.name("sales.guess"))).isTrue();
        assertThat(mayPrune("trino_table", Trino.name("sales.orders"))).isFalse();
        assertThat(mayPrune("trino_schema", Trino.name("sales"))).isFalse();
        assertThat(mayPrune("hive_table", "sales.guess@primary")).isFalse();
        assertThat(mayPrune("hive_table", "sales.orders@primary")).isTrue();
    }

    @Test
    void neverPrunesATemporaryTable() {
        catalog.send(Hive.table("sales.t_temp-1f", "id"));
        assertThat(mayPrune("hive_table", "sales.t_temp-1f@primary")).isFalse();
    }

    @Test
    void keepsAColumnThatTrinoHidesWhileHiveHasIt() {
        catalog.send(Trino.catalog(), Trino.schema("sales"), Trino.table("sales.orders", "id", "card", "dropped"));
        catalog.command(HIVE);

        catalog.send(new Absence(catalog.engine()).withHiddenColumns(Trino.table("sales.orders", "id"), Map.of()));

        assertThat(catalog.state.live("trino_column", Trino.name("sales.orders.card")))
                .isNotNull();
        assertThat(catalog.state.live("trino_column", Trino.name("sales.orders.dropped")))
                .isNull();
    }
}
