package dev.topple.operation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.topple.Catalog;
import dev.topple.fixtures.Hive;
import dev.topple.fixtures.Trino;
import dev.topple.model.command.Action;
import dev.topple.model.command.Command;
import dev.topple.model.command.Document;
import dev.topple.model.command.Scope;
import dev.topple.model.wire.CommandFormat;
import dev.topple.pipeline.Input;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The commands of a backfill arrive some time after its read, when the graph may have changed. */
class BackfillingTest {
    private static final Map<String, String> LINKS = Map.of("lake", "primary");
    private static final List<String> NAMESPACES = List.of("primary", "second");

    private final Catalog catalog =
            Catalog.shipped().send(Hive.database("sales"), Trino.catalog(), Trino.schema("sales"));

    private CommandResult asOf(long time, Action action) {
        Command command = Command.of("backfill", time, action);
        catalog.accept("commands", Input.Channel.COMMAND, CommandFormat.write(command));
        assertThat(catalog.deadLetters).isEmpty();
        return new CommandResults(catalog.state).get(command.id());
    }

    private void cover(String namespace) {
        catalog.command(new Action.Cover(List.of(new Scope("hive_table", "", "@" + namespace)), List.of(), Map.of()));
    }

    @Test
    void pruneSparesAnAliasWhoseHiveTableCameAfterTheTrial() {
        catalog.send(Trino.table("sales.orders", "id"), Trino.table("sales.gone", "id"));
        cover("primary");
        long read = catalog.now();
        String alias = Trino.name("sales.orders");
        assertThat(new Absence(catalog.engine()).mayPrune(catalog.node(alias), LINKS))
                .isTrue();

        catalog.send(Hive.table("sales.orders", "id"));
        asOf(read, new Action.Prune("trino_table", alias, LINKS));
        asOf(read, new Action.Prune("trino_table", Trino.name("sales.gone"), LINKS));

        assertThat(catalog.live()).contains(alias).doesNotContain(Trino.name("sales.gone"));
    }

    @Test
    void pruneSparesWhatWasWrittenAfterTheRead() {
        catalog.send(Hive.table("sales.old", "id"));
        long read = catalog.now() + 1;
        catalog.send(Hive.table("sales.new", "id"));

        assertThat(asOf(read, new Action.Prune("hive_table", "sales.new@primary", Map.of()))
                        .counts())
                .containsEntry("spared", 1L);
        asOf(read, new Action.Prune("hive_db", "sales@primary", Map.of()));

        assertThat(catalog.live()).contains("sales.new@primary").doesNotContain("sales.old@primary");
    }

    @Test
    void aTrinoTableKeepsAColumnThatHiveGainedAfterTheTrial() {
        catalog.send(Hive.table("sales.orders", "id"), Trino.table("sales.orders", "id", "card", "dropped"));
        cover("primary");
        long read = catalog.now();

        catalog.send(Hive.table("sales.orders", "id", "card"));
        asOf(read, new Action.Backfill(Trino.table("sales.orders", "id"), LINKS));

        assertThat(catalog.live())
                .contains(Trino.name("sales.orders.card"))
                .doesNotContain(Trino.name("sales.orders.dropped"));
    }

    @Test
    void aTrinoTableKeepsItsColumnsIfHiveKnowsNoneOfThem() {
        catalog.send(Hive.table("sales.view", "dummy"), Trino.table("sales.view", "id", "card"));
        cover("primary");

        asOf(catalog.now(), new Action.Backfill(Trino.table("sales.view", "id"), LINKS));

        assertThat(catalog.live()).contains(Trino.name("sales.view.card"));
    }

    @Test
    void aTrinoTableThatWasDroppedAfterTheReadStaysDropped() {
        catalog.send(Hive.table("sales.orders", "id"), Trino.table("sales.orders", "id"));
        long read = catalog.now();
        catalog.send(Hive.dropTable("sales.orders"));

        asOf(read, new Action.Backfill(Trino.table("sales.orders", "id"), LINKS));

        assertThat(catalog.live()).doesNotContain(Trino.name("sales.orders"));
    }

    @Test
    void anOldExportRevivesNoDroppedTable() {
        catalog.send(Hive.table("sales.orders", "id"));
        long export = catalog.now();
        catalog.send(Hive.dropTable("sales.orders"));
        Action dropped = new Action.Import(Hive.table("sales.orders", "id"));

        catalog.at(export + Duration.ofDays(45).toMillis(), "hook", Hive.database("later"));
        asOf(export, dropped);
        asOf(export, new Action.Import(Hive.table("sales.items", "id")));
        assertThat(catalog.live()).contains("sales.items@primary").doesNotContain("sales.orders@primary");

        catalog.at(export + Duration.ofDays(61).toMillis(), "hook", Hive.database("later"));
        assertThat(asOf(export, dropped).refusal()).contains("Make a new export");
        assertThat(catalog.live()).doesNotContain("sales.orders@primary");
    }

    @Test
    void anExportOfAnyAgeIsTakenIfNothingHasBeenDeletedSince() {
        asOf(1_000_000, new Action.Import(Hive.table("sales.items", "id")));

        assertThat(catalog.live()).contains("sales.items@primary");
    }

    @Test
    void alertsOfLostRecordsStandUntilEveryNamespaceIsPruned() {
        cover("stale");
        catalog.command(new Action.Alert("Something else.", false));
        String losses = lose("Records were lost.");

        cover("primary");
        assertThat(catalog.command(new Action.MakeUp("primary", NAMESPACES, losses))
                        .notes())
                .singleElement()
                .asString()
                .endsWith("[second].");
        assertThat(alerts()).hasSize(2);
        catalog.command(new Action.MakeUp("second", NAMESPACES, losses));

        assertThat(alerts()).containsExactly("Something else.");
        Absence absence = new Absence(catalog.engine());
        assertThat(absence.of(new Document("1", "hive_table", "a.b@primary"))).isEqualTo(Absence.Verdict.STALE);
        assertThat(absence.of(new Document("1", "hive_table", "a.b@stale"))).isEqualTo(Absence.Verdict.UNKNOWN);
    }

    @Test
    void aPruneDoesNotMakeUpForALaterLoss() {
        String first = lose("Records were lost.");
        catalog.command(new Action.MakeUp("primary", NAMESPACES, first));
        String both = lose("More were lost.");

        catalog.command(new Action.MakeUp("primary", NAMESPACES, first));
        catalog.command(new Action.MakeUp("second", NAMESPACES, both));
        assertThat(alerts()).hasSize(2);

        catalog.command(new Action.MakeUp("primary", NAMESPACES, both));
        assertThat(alerts()).isEmpty();
    }

    private String lose(String text) {
        catalog.command(new Action.Alert(text, true));
        return new Losses(catalog.state).fingerprint();
    }

    private List<String> alerts() {
        return new Alerts(catalog.state).all().stream().map(Action.Alert::text).toList();
    }
}
