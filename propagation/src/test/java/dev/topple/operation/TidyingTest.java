package dev.topple.operation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.Catalog;
import dev.topple.Warehouse;
import dev.topple.fixtures.Hive;
import dev.topple.graph.NameEntry;
import dev.topple.model.command.Action;
import dev.topple.model.command.Command;
import dev.topple.model.entity.Guid;
import dev.topple.model.entity.Source;
import dev.topple.model.wire.CommandFormat;
import dev.topple.pipeline.Input;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class TidyingTest {
    private static final long DAY = Duration.ofDays(1).toMillis();

    @Test
    void forgetsOnlyTombstonesThatLongExpired() {
        Catalog catalog = Catalog.shipped()
                .at(9, "hive", Hive.dropTable("d.old"))
                .at(50 * DAY, "hive", Hive.dropTable("d.recent"))
                .at(70 * DAY, "hive", Hive.database("d"));

        assertThat(tidy(catalog, 70 * DAY).names())
                .containsExactly(new Action.Tidy.Name("hive_table", "d.old@primary"));

        assertThat(catalog.state.names().get("hive_table", "d.old@primary")).isEqualTo(NameEntry.UNKNOWN);
        assertThat(new Tidying(catalog.engine()).look(70 * DAY, 100)).isEmpty();
    }

    @Test
    void sparesANameThatWasTakenAfterTheLook() {
        Catalog catalog =
                Catalog.shipped().at(9, "hive", Hive.dropDatabase("d")).at(70 * DAY, "hive", Hive.database("e"));
        Action.Tidy tidy = new Tidying(catalog.engine()).look(70 * DAY, 100).orElseThrow();

        send(catalog.at(70 * DAY, "hive", Hive.database("d")), tidy, 70 * DAY);

        assertThat(catalog.state.live("hive_db", "d@primary")).isNotNull();
    }

    @Property(tries = 50, seed = "5")
    void changesNoEventOfACompleteEntityButForItsGuids(@ForAll long seed) {
        Catalog tidied = Catalog.shipped().at(1, "hive", Hive.dropTable("d0.t0"));
        Catalog untouched = Catalog.shipped().at(1, "hive", Hive.dropTable("d0.t0"));
        Random random = new Random(seed);
        long now = 100 * DAY;
        int forgotten = 0;
        for (Warehouse.Sent sent : Warehouse.log(random, 40, true).messages()) {
            now += random.nextInt(10) * DAY;
            boolean spooled = now > 110 * DAY && random.nextInt(4) == 0;
            long time = spooled ? now - random.nextInt(90) * DAY : now;
            tidied.at(time, sent.topic(), spooled, sent.message());
            untouched.at(time, sent.topic(), spooled, sent.message());

            assertThat(changes(tidied)).containsExactlyInAnyOrderElementsOf(changes(untouched));
            forgotten += tidy(tidied, now).names().size();
        }
        assertThat(forgotten).isPositive();
    }

    @Test
    void forgetsTheResultOfACommandAWeekAfterItEnded() {
        Catalog catalog = Catalog.shipped();
        Command command = Command.of("ops", DAY, new Action.Checkpoint());
        catalog.pipeline()
                .accept(new Input(
                        new Source("api", 0, 0),
                        null,
                        0,
                        Input.Channel.COMMAND,
                        DAY,
                        DAY,
                        null,
                        CommandFormat.write(command)));

        tidy(catalog, 7 * DAY);
        assertThat(new CommandResults(catalog.state).get(command.id())).isNotNull();
        tidy(catalog, 9 * DAY);
        assertThat(new CommandResults(catalog.state).get(command.id())).isNull();
    }

    @Test
    void givesAResultOfUnknownAgeAWholeWeek() {
        Catalog catalog = Catalog.shipped();
        Guid id = catalog.command(new Action.Checkpoint()).id();
        CommandResults results = new CommandResults(catalog.state);
        results.put(results.get(id), 0);

        tidy(catalog, 100 * DAY);
        assertThat(results.get(id)).isNotNull();
        tidy(catalog, 108 * DAY);
        assertThat(results.get(id)).isNull();
    }

    @CanIgnoreReturnValue
    private static Action.Tidy tidy(Catalog catalog, long now) {
        Action.Tidy tidy = new Tidying(catalog.engine()).look(now, 1000).orElse(new Action.Tidy(List.of(), List.of()));
        send(catalog, tidy, now);
        return tidy;
    }

    private static void send(Catalog catalog, Action.Tidy tidy, long now) {
        catalog.accept("commands", Input.Channel.COMMAND, CommandFormat.write(Command.of("topple", now, tidy)));
    }

    private static List<String> changes(Catalog catalog) {
        return catalog.events.stream()
                .filter(event -> !event.entity().incomplete())
                .map(event -> event.operation() + " " + event.entity().qualifiedName())
                .toList();
    }
}
