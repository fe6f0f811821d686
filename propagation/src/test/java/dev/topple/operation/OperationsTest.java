package dev.topple.operation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.topple.Catalog;
import dev.topple.engine.EngineSettings;
import dev.topple.fixtures.Hive;
import dev.topple.fixtures.Messages;
import dev.topple.fixtures.Trino;
import dev.topple.graph.GraphState;
import dev.topple.graph.Grave;
import dev.topple.graph.Node;
import dev.topple.history.Cascade;
import dev.topple.history.CascadeLog;
import dev.topple.history.Member;
import dev.topple.model.command.Action;
import dev.topple.model.command.Command;
import dev.topple.model.entity.DeleteMode;
import dev.topple.model.entity.EntityEvent;
import dev.topple.model.entity.Guid;
import dev.topple.model.hook.Draft;
import dev.topple.model.hook.HookMessage;
import dev.topple.model.wire.CommandFormat;
import dev.topple.operation.CommandResult.Status;
import dev.topple.pipeline.Input;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Steps are three entities long here, so every operation takes several. */
class OperationsTest {
    private final Catalog catalog = new Catalog(Catalog.shippedRules(), settings(1000), GraphState.inMemory())
            .send(
                    Hive.database("d"),
                    Hive.table("d.t", "a", "b"),
                    Hive.table("d.u", "a"),
                    Trino.catalog(),
                    Trino.schema("d"),
                    Trino.table("d.t", "a", "b"),
                    Hive.process("p", List.of("d.u"), List.of("d.t")));
    private final Set<String> before = catalog.snapshot();

    private static EngineSettings settings(int cascadeLimit) {
        return new EngineSettings(DeleteMode.SOFT, cascadeLimit, 3, Duration.ofDays(30), List.of());
    }

    @Test
    void restoreBringsBackGuidsAndLinksParentsFirstAndOnlyOnce() {
        Guid cascade = catalog.send(Hive.dropDatabase("d")).lastCascade();
        List<String> deleted = catalog.deleted();

        assertThat(catalog.command(new Action.Restore(cascade)).counts()).containsEntry("restored", 13L);
        assertThat(catalog.events)
                .extracting(event -> event.entity().qualifiedName())
                .isEqualTo(Lists.reverse(deleted));
        assertThat(catalog.snapshot()).isEqualTo(before);

        catalog.send(Hive.dropTable("d.t"));
        assertThat(catalog.command(new Action.Restore(cascade)).counts()).containsEntry("restored", 0L);
    }

    @Test
    void whatWasDeletedEarlierStaysDeletedAndItsLinksReturnInEitherOrder() {
        Guid table = catalog.send(Hive.dropTable("d.t")).lastCascade();
        Guid column = catalog.send(Hive.table("d.u")).lastCascade();
        Guid database = catalog.send(Hive.dropDatabase("d")).lastCascade();

        catalog.command(new Action.Restore(table));
        catalog.command(new Action.Restore(database));
        assertThat(catalog.live()).doesNotContain("d.u.a@primary");

        catalog.command(new Action.Restore(column));
        assertThat(catalog.snapshot()).isEqualTo(before);
    }

    @Test
    void aNameThatIsTakenAgainIsReportedAndLeftAloneWithWhatWentWithIt() {
        Guid cascade = catalog.send(Hive.dropDatabase("d")).lastCascade();
        Node recreated =
                catalog.send(Hive.database("d"), Hive.table("d.t", "a")).node("d.t@primary");

        CommandResult result = catalog.command(new Action.Restore(cascade));

        assertThat(result.notes()).contains("hive_table d.t@primary: the name is taken again.");
        assertThat(catalog.node("d.t@primary")).isEqualTo(recreated);
        assertThat(catalog.live()).doesNotContain("d.t.b@primary", "d.u@primary");
    }

    @Test
    void theSecondHooksCopyOfADropDoesNotUndoARestore() {
        long dropped = catalog.send(Hive.dropTable("d.t")).now();
        catalog.command(new Action.Restore(catalog.lastCascade()));

        assertThat(catalog.at(dropped + 1, "hook", Hive.dropTable("d.t")).snapshot())
                .isEqualTo(before);
    }

    @Test
    void restoreUnderUndoesADropThatCameAsOneDeleteForEachTable() {
        catalog.send(Hive.table("d.gone"), Hive.dropTable("d.gone"), Hive.table("e.t"));
        long since = catalog.now() + 1;
        Stream.of(
                        Hive.dropTable("d.t"),
                        Hive.dropTable("e.t"),
                        Hive.dropTable("d.u"),
                        Hive.dropDatabase("d"),
                        Hive.dropDatabase("e"))
                .forEach(drop -> catalog.at(since, "hook", drop));

        assertThat(catalog.command(new Action.RestoreUnder("hive_db", "d@primary", since))
                        .counts())
                .containsEntry("cascades", 3L);
        assertThat(catalog.events.get(0).entity().qualifiedName()).isEqualTo("d@primary");
        assertThat(catalog.snapshot()).isEqualTo(before);
    }

    @Test
    void aDeleteIsRefusedIfItsPlanHasChanged() {
        Supplier<String> plan =
                () -> catalog.engine().plan(catalog.node("d.u@primary"), true).fingerprint();
        String shown = plan.get();
        catalog.send(Trino.table("d.u"));
        Function<String, Action> delete =
                fingerprint -> new Action.Delete(Messages.ref("hive_table", "d.u@primary"), true, null, fingerprint);

        assertThat(catalog.command(delete.apply(shown)).refusal()).contains("plan has changed");
        assertThat(catalog.command(delete.apply(plan.get())).counts()).containsEntry("deleted", 4L);
        assertThat(catalog.events).extracting(EntityEvent::user).containsOnly("ops");
    }

    @Test
    void aCommandThatComesTwiceIsDoneOnce() {
        Command command = catalog.start(new Action.Delete(Messages.ref("hive_table", "d.u@primary"), true, null, null));
        catalog.send(Hive.table("d.u")).accept("commands", Input.Channel.COMMAND, CommandFormat.write(command));

        assertThat(catalog.live()).contains("d.u@primary");
    }

    @Test
    void aHookTopicCannotCarryCommands() {
        catalog.accept(
                "hook",
                Input.Channel.HOOK,
                CommandFormat.write(Command.of("ops", 1, new Action.PurgeBefore(Long.MAX_VALUE >> 16))));

        assertThat(catalog.deadLetters).hasSize(1);
    }

    @Test
    void purgedAndHardDeletedCascadesCannotBeRestored() {
        Guid hard = catalog.send(new HookMessage.Delete(Hive.dropTable("d.u").targets(), true, DeleteMode.HARD))
                .lastCascade();
        Guid soft = catalog.send(Hive.dropTable("d.t")).lastCascade();

        assertThat(catalog.command(new Action.Purge(soft)).counts()).containsEntry("purged", 8L);
        assertThat(catalog.softDeleted()).isEmpty();
        assertThat(catalog.command(new Action.Restore(soft)).refusal()).endsWith("is purged.");
        assertThat(catalog.command(new Action.Restore(hard)).refusal()).endsWith("was a hard delete.");
    }

    @Test
    void purgingByDateSparesWhatWasDeletedAgainSince() {
        catalog.command(new Action.Restore(catalog.send(Hive.dropTable("d.u")).lastCascade()));
        long cutoff = catalog.send(Hive.dropTable("d.t")).now() + 1;
        catalog.send(Hive.dropTable("d.u"));

        assertThat(catalog.command(new Action.PurgeBefore(cutoff)).counts())
                .containsEntry("purged", 8L)
                .containsEntry("cascades", 2L);
        assertThat(catalog.softDeleted()).containsExactly("d.u.a@primary", "d.u@primary", "d.u@primary_storage");
    }

    @Test
    void aCascadePastTheLimitIsHeldAndItsReleaseSparesWhatWasWrittenSince() {
        catalog.restart(Catalog.shippedRules(), settings(5));
        assertThat(catalog.send(Hive.dropDatabase("d")).events).isEmpty();
        Cascade held = Iterables.getOnlyElement(new CascadeLog(catalog.state).held());
        catalog.at(1, "hook", Hive.table("d.u", "a"));

        CommandResult result = catalog.command(new Action.Release(held.id()));

        assertThat(result.steps()).isGreaterThan(3);
        assertThat(catalog.deleted()).hasSize(10).endsWith("d@primary");
        assertThat(catalog.live())
                .containsExactly("d.u.a@primary", "d.u@primary", "d.u@primary_storage", "lake@trino", "trino");
        assertThat(new CascadeLog(catalog.state).held()).isEmpty();
    }

    @Test
    void aDiscardedCascadeDeletesNothing() {
        catalog.restart(Catalog.shippedRules(), settings(5));
        Guid held =
                catalog.send(Hive.dropDatabase("d")).outcome().cascades().get(0).id();

        assertThat(catalog.command(new Action.Discard(held)).status()).isEqualTo(Status.DONE);
        assertThat(catalog.command(new Action.Release(held)).status()).isEqualTo(Status.REFUSED);
        assertThat(catalog.snapshot()).isEqualTo(before);
    }

    @Test
    void republishEmitsEachLiveEntityOnceAndOnlyDeletesWhoseNameIsStillFree() {
        catalog.send(Hive.dropTable("d.u"), Hive.table("d.u"));

        catalog.command(new Action.Republish());
        assertThat(catalog.events)
                .extracting(event -> event.entity().qualifiedName())
                .containsExactlyInAnyOrderElementsOf(catalog.live());

        catalog.command(new Action.RepublishDeletes(0));
        assertThat(catalog.deleted()).containsExactly("d.u.a@primary");
    }

    @Test
    void anImportKeepsItsGuidsForNamesThatAreNewOrOnlyShells() {
        catalog.send(Hive.process("q", List.of("d.shell"), List.of()));
        List<String> guids = Stream.of("a", "b", "c")
                .map(each -> UUID.nameUUIDFromBytes(each.getBytes(UTF_8)).toString())
                .toList();
        List<String> names = List.of("d.new@primary", "d.shell@primary", "d.t@primary");
        Draft[] drafts = IntStream.range(0, 3)
                .mapToObj(i -> Messages.draft(
                        "hive_table",
                        guids.get(i),
                        Messages.map("qualifiedName", names.get(i), "name", "n"),
                        Messages.map()))
                .toArray(Draft[]::new);

        assertThat(catalog.command(new Action.Import(Messages.upsert(drafts))).notes())
                .singleElement()
                .asString()
                .startsWith("hive_table d.t@primary is known already");
        assertThat(names.subList(0, 2))
                .extracting(name -> catalog.node(name).guid().toString())
                .isEqualTo(guids.subList(0, 2));
        assertThat(catalog.neighbours("q")).containsExactly("d.shell@primary");
    }

    @Test
    void theLogSaysWhyEachIncarnationOfANameWent() {
        catalog.send(Hive.dropTable("d.t"), Hive.table("d.t", "a"), Hive.dropDatabase("d"));
        CascadeLog log = new CascadeLog(catalog.state);

        Grave last = catalog.state.names().get("hive_column", "d.t.a@primary").lastGrave();
        assertThat(log.path(last))
                .extracting(Member::name)
                .containsExactly("d@primary", "d.t@primary", "d.t.a@primary");
        assertThat(log.path(log.member(last).previous()))
                .extracting(Member::name)
                .containsExactly("d.t@primary", "d.t.a@primary");
    }
}
