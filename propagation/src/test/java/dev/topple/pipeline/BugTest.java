package dev.topple.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.topple.Catalog;
import dev.topple.fixtures.Hive;
import dev.topple.fixtures.Messages;
import dev.topple.graph.Body;
import dev.topple.model.command.Action;
import dev.topple.model.command.Document;
import dev.topple.model.command.Scope;
import dev.topple.model.entity.EntityEvent;
import dev.topple.model.entity.Source;
import dev.topple.model.hook.Refusal.Reason;
import dev.topple.model.wire.WireLimits;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A bug costs the record that set it off, and a fault of the store or of the output costs none. */
class BugTest {
    private static final String RECORD =
            "{'type': 'ENTITY_CREATE', 'entities': [{'typeName': 'hive_db', 'traitNames': [%s], 'values': {'qualifiedName': 'x@c', 'name': 'x', 'clusterName': 'c'}}]}";

    @ParameterizedTest
    @ValueSource(strings = {"''", "null", "{}"})
    void refusesATraitWithNoName(String trait) {
        Catalog catalog = Catalog.shipped().record(RECORD.formatted(trait));

        assertThat(catalog.deadLetters).singleElement().satisfies(letter -> {
            assertThat(letter.reason()).isEqualTo(Reason.MALFORMED_MESSAGE);
            assertThat(letter.detail()).startsWith("At entities[0].traitNames[0]");
        });
    }

    @Test
    void anEventThatCannotBeWrittenIsADeadLetterWithItsStackTraceAndLeavesNoTrace() {
        Catalog catalog = Catalog.shipped().send(Hive.database("d"), Hive.table("d.t", "a"));
        makeUnwritable(catalog, "d.t@primary");
        Set<String> before = catalog.snapshot();

        catalog.events.clear();
        catalog.accept("hook", Input.Channel.HOOK, Messages.json(Hive.dropDatabase("d"), catalog.now()));

        assertThat(catalog.events).isEmpty();
        assertThat(catalog.snapshot()).isEqualTo(before);
        assertThat(catalog.deadLetters.remove(0).stackTrace()).contains("cannot be written", "at dev.topple.");
        assertThat(catalog.send(Hive.database("e")).live()).contains("e@primary");
    }

    @Test
    void aCommandThatMeetsABugEndsAsRefused() {
        Catalog catalog = Catalog.shipped().send(Hive.database("d"));
        makeUnwritable(catalog, "d@primary");

        assertThat(catalog.command(new Action.Republish()).refusal()).contains("which is a bug");
    }

    @Test
    void aBugAfterEventsHaveGoneOutAsksTheCallerToThrowThemAway() {
        Catalog catalog = Catalog.shipped()
                .send(Hive.table(
                        "d.t", IntStream.range(0, 8000).mapToObj(i -> "c" + i).toList()));
        makeUnwritable(catalog, "d.t@primary");

        assertThatThrownBy(() -> catalog.send(Hive.dropTable("d.t")))
                .isInstanceOf(PartlyAppliedException.class)
                .hasMessageContaining("hook-0@1");
        assertThat(catalog.deadLetters).isEmpty();
    }

    @Test
    void aFaultOfTheOutputIsThrownAsItIs() {
        RuntimeException fault = new IllegalStateException("The broker is gone");
        Output broken = new Output() {
            @Override
            public void event(EntityEvent event, byte[] json) {
                throw fault;
            }

            @Override
            public void deadLetter(DeadLetter letter) {
                throw new AssertionError("A fault of the output made a dead letter");
            }
        };
        Pipeline pipeline = new Pipeline(Catalog.shipped().engine(), WireLimits.DEFAULT, Duration.ofMinutes(1), broken);

        assertThatThrownBy(() ->
                        pipeline.accept(Input.of(new Source("hook", 0, 0), 0, Messages.json(Hive.database("d"), 1))))
                .isSameAs(fault);
    }

    @Test
    void refusesCommandsWhoseTextWouldNotFitARecord() {
        Catalog catalog = Catalog.shipped();
        String huge = "x".repeat(3 << 20);

        catalog.start(new Action.RestoreUnder("hive_db", huge, 0));
        catalog.start(new Action.Reconcile(List.of(new Document(huge, "hive_db", "d@c"))));
        catalog.start(new Action.Cover(
                List.of(new Scope("hive_db", "", "@c")), List.of(new Scope("hive_db", huge, "@c")), Map.of()));

        assertThat(catalog.deadLetters)
                .extracting(DeadLetter::reason)
                .hasSize(3)
                .containsOnly(Reason.TOO_LARGE);
    }

    /** No message can store a classification without a name any more, so this stands for a bug that is yet to be found. */
    private static void makeUnwritable(Catalog catalog, String name) {
        Body body =
                new Body(catalog.attributes(name), Map.of("classifications", List.of(Map.of())), "etl", 1, "etl", 1);
        catalog.state.graph().putBody(catalog.node(name).guid(), body);
        catalog.state.commit();
    }
}
