package dev.topple.model.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import dev.topple.model.command.Action;
import dev.topple.model.command.Command;
import dev.topple.model.command.Document;
import dev.topple.model.command.Scope;
import dev.topple.model.entity.DeleteMode;
import dev.topple.model.entity.Guid;
import dev.topple.model.hook.HookMessage;
import dev.topple.model.hook.Reference;
import dev.topple.model.hook.Refusal;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CommandFormatTest {
    @Test
    void everyActionComesBackAsItWasWritten() {
        Guid id = new Guid(1, 2);
        List<Action> actions = List.of(
                new Action.Delete(Reference.byName("hive_db", "d@c"), false, DeleteMode.HARD, "plan"),
                new Action.Restore(id),
                new Action.RestoreUnder("hive_db", "d@c", 5),
                new Action.Purge(id),
                new Action.PurgeBefore(5),
                new Action.Release(id),
                new Action.Discard(id),
                new Action.Republish(),
                new Action.RepublishDeletes(5),
                new Action.Import(new HookMessage.Upsert(List.of(), Map.of())),
                new Action.Backfill(new HookMessage.Upsert(List.of(), Map.of()), Map.of("lake", "c")),
                new Action.Prune("hive_db", "d@c", Map.of("lake", "c")),
                new Action.MakeUp("c", List.of("b", "c"), "losses"),
                new Action.ExpireParts(),
                new Action.CheckLogStart("hook", 1, 9, -1),
                new Action.ClearAlerts(),
                new Action.Checkpoint(),
                new Action.Alert("A topic was lost.", true),
                new Action.Tidy(List.of(new Action.Tidy.Name("hive_db", "d@c")), List.of(id)),
                new Action.Rebuild(),
                new Action.ChangeGuids(Map.of(id, new Guid(3, 4))),
                new Action.Cover(
                        List.of(new Scope("trino_table", "", "@t")),
                        List.of(new Scope("trino_table", "lake.odd.", "@t")),
                        Map.of("lake", "c")),
                new Action.Reconcile(List.of(new Document("17", "hive_db", "d@c"))));

        assertThat(Lists.transform(actions, Object::getClass))
                .containsExactlyInAnyOrder(Action.class.getPermittedSubclasses());
        for (Action action : actions) {
            Command command = new Command(id, "ops", 7, 3, action);
            assertThat(CommandFormat.read(new JsonValues(WireLimits.DEFAULT).read(CommandFormat.write(command))))
                    .isEqualTo(command);
        }
    }

    @Test
    void refusesALaterVersion() {
        assertThatThrownBy(() -> CommandFormat.read(new JsonObject(Map.of("topple", 2L))))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("version 1 only");
    }
}
