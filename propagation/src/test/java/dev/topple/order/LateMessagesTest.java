package dev.topple.order;

import static org.assertj.core.api.Assertions.assertThat;

import dev.topple.Catalog;
import dev.topple.fixtures.Hive;
import dev.topple.fixtures.Messages;
import dev.topple.fixtures.Trino;
import dev.topple.model.hook.HookMessage;
import dev.topple.model.hook.Refusal;
import dev.topple.pipeline.DeadLetter;
import dev.topple.pipeline.Input;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class LateMessagesTest {
    private static final long DAY = Duration.ofDays(1).toMillis();

    private final Catalog catalog = Catalog.shipped().at(1, "hive", Hive.database("d"));

    @Test
    void aSpooledCreateRevivesNothing() {
        catalog.at(9, "hive", Hive.dropTable("d.t")).at(5, "hive", true, Hive.table("d.t", "a"));

        assertThat(catalog.live()).containsExactly("d@primary");
        assertThat(catalog.shells()).isEmpty();
    }

    @Test
    void aWriteThatChangedNothingStillCountsAsTheLast() {
        catalog.at(2, "hive", Hive.table("d.t", "a"))
                .at(9, "hive", Hive.table("d.t", "a"))
                .at(5, "prune", Hive.dropTable("d.t"));

        assertThat(catalog.events).isEmpty();
    }

    @Test
    void betweenTopicsADeleteLosesATie() {
        catalog.at(5, "hive", Hive.table("d.t", "a")).at(5, "prune", Hive.dropTable("d.t"));
        assertThat(catalog.events).isEmpty();

        catalog.at(5, "hive", Hive.dropTable("d.t"));
        assertThat(catalog.deleted()).contains("d.t@primary");
    }

    @Test
    void newerLinksStayOnAShell() {
        catalog.at(2, "hive", Hive.table("d.t", "a"))
                .at(9, "trino", Trino.table("d.t", "a"))
                .at(5, "hive", Hive.dropTable("d.t"));

        assertThat(catalog.deleted()).containsExactly("d.t.a@primary", "d.t@primary_storage", "d.t@primary");
        assertThat(catalog.neighbours("lake.d.t@trino")).contains("d.t@primary");
        assertThat(catalog.shells()).contains("d.t@primary", "d.t.a@primary");
    }

    @Test
    void aLateLinkMakesNoShellUnderADroppedDatabase() {
        catalog.at(9, "hive", Hive.dropDatabase("d"))
                .at(5, "spark", Hive.process("p", List.of(), List.of("d.unknown")));

        assertThat(catalog.deleted()).containsExactly("p");
        assertThat(catalog.shells()).isEmpty();
    }

    @Test
    void aLateLinkSparesTheAliasIfTheDeleteDidNotCascade() {
        catalog.at(9, "hive", new HookMessage.Delete(Hive.dropTable("d.t").targets(), false, null))
                .at(5, "trino", Trino.table("d.t"));

        assertThat(catalog.live()).contains("lake.d.t@trino");
    }

    @Test
    void messagesWithNoTimeAreNeverLate() {
        catalog.at(0, "creates", Hive.table("d.t", "a")).at(0, "drops", Hive.dropTable("d.t"));

        assertThat(catalog.live()).containsExactly("d@primary");
    }

    @Test
    void tombstonesExpireByEventTime() {
        catalog.at(9, "hive", Hive.dropTable("d.t"))
                .at(29 * DAY, "hive", Hive.database("e"))
                .at(5, "old", Hive.table("d.t"));
        assertThat(catalog.events).isEmpty();

        catalog.at(31 * DAY, "hive", Hive.database("e")).at(5, "old", Hive.table("d.t"));
        assertThat(catalog.live()).contains("d.t@primary");
    }

    @Test
    void oneClockFarAheadDoesNotExpireTombstonesForGood() {
        catalog.at(9, "hive", Hive.dropTable("d.t"))
                .at(9999 * DAY, "hive", Hive.database("e"))
                .at(10, "hive", Hive.database("f"))
                .at(5, "old", Hive.table("d.t"));

        assertThat(catalog.events).isEmpty();
    }

    @Test
    void aRetriedDeadLetterUndoesNothingNewerAndIsRefusedPastTheTombstonesAge() {
        catalog.at(9, "hive", Hive.dropTable("d.t"))
                .accept("commands", Input.Channel.RETRY, Messages.json(Hive.table("d.t"), 5));
        assertThat(catalog.live()).containsExactly("d@primary");

        catalog.at(31 * DAY, "hive", Hive.database("d"))
                .accept("commands", Input.Channel.RETRY, Messages.json(Hive.table("d.t"), 5));
        assertThat(catalog.deadLetters).extracting(DeadLetter::reason).containsExactly(Refusal.Reason.TOO_OLD);
    }

    @Test
    void theAliasOfATableThatTookTheNameOfARenamedAndDroppedOneStays() {
        catalog.at(2, "hive", Hive.table("d.t", "a"));
        Hive.renameTable("d.t", "d.old", List.of("a")).forEach(message -> catalog.at(30, "hive", message));
        catalog.at(40, "hive", Hive.table("d.t", "a")).at(60, "hive", Hive.dropTable("d.old"));

        assertThat(catalog.at(10, "trino", Trino.table("d.t", "a")).deleted()).contains("lake.d.t@trino");
        assertThat(catalog.at(50, "trino", Trino.table("d.t", "a")).live())
                .contains("lake.d.t@trino", "lake.d.t.a@trino");
    }

    @Test
    void aLinkFollowsARenameThoughTheOldNameWasUsedAndDroppedSince() {
        catalog.at(2, "hive", Hive.table("d.t"));
        Hive.renameTable("d.t", "d.kept", List.of()).forEach(message -> catalog.at(30, "hive", message));
        catalog.at(40, "hive", Hive.table("d.t")).at(50, "hive", Hive.dropTable("d.t"));

        assertThat(catalog.at(20, "spark", Hive.process("p", List.of(), List.of("d.t")))
                        .neighbours("p"))
                .containsExactly("d.kept@primary");
        assertThat(catalog.at(45, "spark", Hive.process("q", List.of(), List.of("d.t")))
                        .deleted())
                .containsExactly("q");
    }
}
