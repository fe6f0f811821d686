package dev.topple.example.processor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.collect.ImmutableList;
import dev.topple.engine.Engine;
import dev.topple.engine.EngineSettings;
import dev.topple.fixtures.Hive;
import dev.topple.fixtures.Messages;
import dev.topple.graph.GraphState;
import dev.topple.model.entity.EntityEvent;
import dev.topple.model.entity.Source;
import dev.topple.model.hook.HookMessage;
import dev.topple.model.typedef.ModelLoader;
import dev.topple.rules.DeleteProcessor;
import dev.topple.rules.DeleteRules;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;

class StagingProcessorTest {
    private final List<EntityEvent> events = new ArrayList<>();

    @Test
    void aTableTakesItsStagingTwinAndTheProfilesOfBoth() {
        List<DeleteProcessor> found = ImmutableList.copyOf(ServiceLoader.load(DeleteProcessor.class));
        Engine engine = new Engine(
                new DeleteRules(ModelLoader.load(List.of(), List.of()).model(), found),
                EngineSettings.DEFAULT,
                GraphState.inMemory());
        List<HookMessage> log =
                List.of(Hive.table("d.t"), Hive.table("d.t_staging"), Hive.table("d.other"), Hive.dropTable("d.t"));

        for (int offset = 0; offset < log.size(); offset++) {
            engine.apply(
                    Messages.notification(log.get(offset), offset + 1L, false),
                    new Source("hook", 0, offset),
                    0,
                    events::add);
        }

        assertThat(events)
                .filteredOn(event -> event.deletion() != null)
                .extracting(
                        event -> event.entity().qualifiedName(),
                        event -> event.deletion().rule())
                .containsExactly(
                        tuple("d.t@primary_storage", "owned"),
                        tuple("profile-" + guidOf("d.t@primary"), "processor"),
                        tuple("d.t_staging@primary_storage", "owned"),
                        tuple("profile-" + guidOf("d.t_staging@primary"), "processor"),
                        tuple("d.t_staging@primary", "processor"),
                        tuple("d.t@primary", "root"));
    }

    private String guidOf(String name) {
        return events.stream()
                .map(EntityEvent::entity)
                .filter(entity -> entity.qualifiedName().equals(name))
                .findFirst()
                .orElseThrow()
                .guid();
    }
}
