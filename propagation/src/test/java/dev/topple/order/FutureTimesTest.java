package dev.topple.order;

import static org.assertj.core.api.Assertions.assertThat;

import dev.topple.Catalog;
import dev.topple.fixtures.Hive;
import dev.topple.fixtures.Messages;
import dev.topple.fixtures.Trino;
import dev.topple.model.command.Action;
import dev.topple.model.command.Command;
import dev.topple.model.entity.Deletion;
import dev.topple.model.entity.EntityEvent;
import dev.topple.model.hook.HookMessage;
import dev.topple.model.hook.Refusal;
import dev.topple.model.wire.CommandFormat;
import dev.topple.model.wire.HookWriter;
import dev.topple.operation.CommandResults;
import dev.topple.pipeline.DeadLetter;
import dev.topple.pipeline.Input;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A catalog that knows no time of receipt believes every time, and so stores what release 0.1.0 stored. */
class FutureTimesTest {
    private static final long NOW = 1_790_000_000_000L;
    private static final long HOUR = Duration.ofHours(1).toMillis();
    private static final long DIGIT_TOO_MANY = NOW * 10;

    private final Catalog catalog = Catalog.shipped().receivingAt(NOW).at(NOW - 900, "hive", Hive.database("d"));

    @Test
    void aTimeFarPastItsReceiptIsReplacedByThePartitionsLastOneAndNotByThePresent() {
        catalog.at(DIGIT_TOO_MANY, "hive", Hive.dropDatabase("d"));

        assertThat(catalog.events).extracting(EntityEvent::time).containsExactly(NOW - 900);
        assertThat(catalog.outcome().replacedTimes()).isOne();
        assertThat(catalog.at(NOW - 800, "backlog", Hive.table("d.t")).live()).contains("d.t@primary");
        assertThat(catalog.outcome().replacedTimes()).isZero();
    }

    @Test
    void aTimeIsBelievedUpToAnHourPastItsReceipt() {
        assertThat(catalog.at(NOW + HOUR + 1, "hive", Hive.database("e"))
                        .events
                        .get(0)
                        .time())
                .isEqualTo(NOW - 900);
        assertThat(catalog.at(NOW + HOUR, "hive", Hive.database("f"))
                        .events
                        .get(0)
                        .time())
                .isEqualTo(NOW + HOUR);
    }

    @Test
    void theTimestampOfARecordWithNoTimeIsBoundedToo() {
        catalog.accept("hive", Input.Channel.HOOK, DIGIT_TOO_MANY, Messages.json(Hive.database("e"), 0));

        assertThat(catalog.node("e@primary").stamp().time()).isEqualTo(NOW - 900);
    }

    @Test
    void idsGoByTheStatedTime() {
        Catalog believing = Catalog.shipped().at(NOW - 900, "hive", Hive.database("d"));

        for (Catalog each : List.of(catalog, believing)) {
            each.at(DIGIT_TOO_MANY, "hive", Hive.table("d.t", "a")).at(DIGIT_TOO_MANY, "hive", Hive.dropTable("d.t"));
        }

        assertThat(catalog.allEvents.stream()
                        .map(event -> event.id() + event.entity().guid())
                        .toList())
                .isEqualTo(believing.allEvents.stream()
                        .map(event -> event.id() + event.entity().guid())
                        .toList());
        assertThat(catalog.lastCascade()).isEqualTo(believing.lastCascade());
    }

    @Test
    void whereTheLogGivesNoTimeToStandInTheRecordIsADeadLetter() {
        List<Object> before = catalog.stored();
        HookMessage drop = Hive.dropDatabase("d");

        catalog.accept("first", Input.Channel.HOOK, Messages.json(drop, DIGIT_TOO_MANY));
        catalog.accept("hive", Input.Channel.HOOK, HookWriter.write(Messages.notification(drop, DIGIT_TOO_MANY, true)));
        catalog.accept("hive", Input.Channel.RETRY, Messages.json(drop, DIGIT_TOO_MANY));

        assertThat(catalog.deadLetters)
                .extracting(DeadLetter::reason)
                .hasSize(3)
                .containsOnly(Refusal.Reason.FUTURE_TIME);
        assertThat(catalog.deadLetters.get(0).detail())
                .contains("2537-03-", "receipt at 2026-09-21T", "sender's clock");
        assertThat(catalog.stored()).isEqualTo(before);
    }

    @Test
    void aCommandFromTheFutureIsADeadLetterAndItsCallerIsTold() {
        Command command = Command.of(
                "ops", DIGIT_TOO_MANY, new Action.Delete(Messages.ref("hive_db", "d@primary"), true, null, null));

        catalog.accept("hive", Input.Channel.COMMAND, CommandFormat.write(command));

        assertThat(catalog.deadLetters).extracting(DeadLetter::reason).containsExactly(Refusal.Reason.FUTURE_TIME);
        assertThat(new CommandResults(catalog.state).get(command.id()).refusal())
                .contains("past its receipt");
        assertThat(catalog.live()).containsExactly("d@primary");
    }

    @Test
    void aStoredTombstoneFromTheFutureBarsNoName() {
        stored(Hive.dropDatabase("d"));

        catalog.at(NOW - 5, "backfill", true, Hive.table("d.t", "a")).at(NOW - 4, "backfill", true, Hive.database("d"));

        assertThat(catalog.neighbours("d.t@primary"))
                .containsExactly("d.t.a@primary", "d.t@primary_storage", "d@primary");
        assertThat(catalog.live()).contains("d@primary");
    }

    @Test
    void storedEntitiesAndLinksFromTheFutureCanBeUpdatedAndDroppedFromAnotherPartition() {
        stored(Hive.table("d.t", "a", "b"), Trino.table("d.t", "a"));

        assertThat(catalog.at(NOW - 5, "other", Hive.table("d.t", "a")).deleted())
                .containsExactly("d.t.b@primary");
        assertThat(catalog.at(NOW - 4, "other", Hive.dropDatabase("d")).live()).isEmpty();
    }

    @Test
    void aStoredClockFromTheFutureExpiresNoTombstoneRefusesNoRetryAndStandsInForNoTime() {
        catalog.at(NOW - 5, "hive", Hive.dropTable("d.t"));
        stored(Hive.database("e"));

        catalog.accept("commands", Input.Channel.RETRY, Messages.json(Hive.table("d.t"), NOW - 6));
        assertThat(catalog.deadLetters).isEmpty();
        assertThat(catalog.live()).containsExactly("d@primary", "e@primary");

        catalog.accept("hive", Input.Channel.HOOK, Messages.json(Hive.database("f"), DIGIT_TOO_MANY));
        assertThat(catalog.deadLetters).extracting(DeadLetter::reason).containsExactly(Refusal.Reason.FUTURE_TIME);
    }

    @Test
    void aDeleteThatSparesItsOwnRootSaysSo() {
        catalog.at(NOW - 901, "other", Hive.dropDatabase("d"));

        assertThat(catalog.outcome().sparedRoots())
                .containsExactly(
                        new Deletion.Root(catalog.node("d@primary").guid().toString(), "hive_db", "d@primary"));
        assertThat(catalog.at(NOW, "other", Hive.dropDatabase("d")).outcome().sparedRoots())
                .isEmpty();
    }

    private void stored(HookMessage... messages) {
        catalog.receivingAt(0);
        Stream.of(messages).forEach(message -> catalog.at(DIGIT_TOO_MANY, "hive", message));
        catalog.receivingAt(NOW);
    }
}
