package dev.topple.operation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.topple.Catalog;
import dev.topple.engine.EngineSettings;
import dev.topple.fixtures.Hive;
import dev.topple.fixtures.Messages;
import dev.topple.graph.NameEntry;
import dev.topple.model.command.Action;
import dev.topple.model.entity.DeleteMode;
import dev.topple.model.entity.Guid;
import dev.topple.storage.Rows;
import dev.topple.storage.Space;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UnusedShellsTest {
    private final Catalog catalog = Catalog.shipped()
            .send(Hive.database("d"), Hive.table("d.t"), Hive.process("p", List.of("d.unseen"), List.of("d.t")));

    private Set<String> shellsAfterTidying() {
        new Tidying(catalog.engine()).look(catalog.now(), 100).ifPresent(catalog::start);
        return catalog.shells();
    }

    @Test
    void aShellGoesInSilenceOnceItHasLostItsLastLink() {
        assertThat(shellsAfterTidying()).containsExactly("d.unseen@primary");

        catalog.send(Hive.process("p", List.of("d.other"), List.of("d.t")));

        assertThat(shellsAfterTidying()).containsExactly("d.other@primary");
        assertThat(catalog.events).isEmpty();
        assertThat(catalog.state.names().get("hive_table", "d.unseen@primary")).isEqualTo(NameEntry.UNKNOWN);
    }

    @Test
    void aShellThatIsLinkedAgainAfterTheLookStays() {
        catalog.send(Hive.process("p", List.of(), List.of("d.t")));
        Action.Tidy tidy =
                new Tidying(catalog.engine()).look(catalog.now(), 100).orElseThrow();

        catalog.send(Hive.process("p", List.of("d.unseen"), List.of("d.t"))).start(tidy);

        assertThat(catalog.shells()).containsExactly("d.unseen@primary");
    }

    @Test
    void aShellStaysForAsLongAsARestoreCouldLinkToIt() {
        Set<String> before = catalog.snapshot();
        Guid first = catalog.send(Hive.dropTable("d.t")).lastCascade();
        assertThat(shellsAfterTidying()).containsExactly("d.unseen@primary");
        catalog.command(new Action.Restore(first));
        assertThat(catalog.snapshot()).isEqualTo(before);

        catalog.command(new Action.Purge(catalog.send(Hive.dropTable("d.t")).lastCascade()));

        assertThat(shellsAfterTidying()).isEmpty();
    }

    @Test
    void aShellStaysWhileItIsTheRootOfAHeldDrop() {
        catalog.restart(
                Catalog.shippedRules(), new EngineSettings(DeleteMode.SOFT, 1, 1, Duration.ofDays(30), List.of()));
        catalog.send(
                Messages.upsert(Messages.entity("hive_table", "e.t@primary", "name", "t")), Hive.dropDatabase("e"));
        Guid held = catalog.outcome().cascades().get(0).id();

        assertThat(shellsAfterTidying()).contains("e@primary");
        catalog.command(new Action.Release(held));

        assertThat(catalog.deleted()).containsExactly("e.t@primary", "e@primary");
    }

    /** Release 0.1.0 did not note which shells its deleted entities link to. */
    private void asTheFirstReleaseLeftIt() {
        catalog.state.rows().removeAll(Space.LINKED_SHELLS.group(), Rows.ALL);
        catalog.state.commit();
    }

    @Test
    void aShellStaysForTheRestoreOfACascadeFromTheFirstRelease() {
        Set<String> before = catalog.snapshot();
        Guid cascade = catalog.send(Hive.dropTable("d.t")).lastCascade();
        asTheFirstReleaseLeftIt();

        assertThat(shellsAfterTidying()).containsExactly("d.unseen@primary");
        assertThat(new Tidying(catalog.engine()).look(catalog.now(), 100)).isEmpty();
        catalog.command(new Action.Restore(cascade));

        assertThat(catalog.snapshot()).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRestoreLinksToTheTableThatAShellOfASupertypeHasBecome(boolean upgraded) {
        catalog.send(Messages.upsert(Messages.entity(
                "Process",
                "q",
                "name",
                "q",
                "inputs",
                List.of(Messages.ref("DataSet", "d.later@primary")),
                "outputs",
                List.of(Messages.ref("hive_table", "d.t@primary")))));
        Guid cascade = catalog.send(Hive.dropTable("d.t")).lastCascade();
        if (upgraded) {
            asTheFirstReleaseLeftIt();
        }

        catalog.send(Hive.table("d.later")).command(new Action.Restore(cascade));

        assertThat(catalog.neighbours("d.later@primary")).contains("q");
    }
}
