package dev.topple.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.topple.Catalog;
import dev.topple.fixtures.Hive;
import dev.topple.fixtures.Messages;
import java.util.List;
import org.junit.jupiter.api.Test;

class ManagedRuleTest {
    private final Catalog catalog = Catalog.shipped().send(Hive.table("d.t"), Hive.table("d.u"), Hive.table("d.v"));

    @Test
    void aProcessWithNoOutputsGoesWithItsLastInput() {
        catalog.send(Hive.process("p", List.of("d.t", "d.u"), List.of()));

        assertThat(catalog.send(Hive.dropTable("d.t")).deleted()).doesNotContain("p");
        assertThat(catalog.send(Hive.dropTable("d.u")).deletionOf("p").via()).isEqualTo("dataset_process_inputs");
    }

    @Test
    void aProcessWithAnOutputOutlivesItsInputs() {
        catalog.send(Hive.process("p", List.of("d.t"), List.of("d.u")), Hive.dropTable("d.t"));

        assertThat(catalog.neighbours("p")).containsExactly("d.u@primary");
    }

    @Test
    void aProcessThatComesLateIsJudgedAsItWouldHaveBeenInTime() {
        long before = catalog.now() + 1;
        catalog.send(Hive.dropTable("d.t"));

        assertThat(catalog.at(before, "late", Hive.process("reads", List.of("d.t"), List.of()))
                        .deleted())
                .containsExactly("reads");
        assertThat(catalog.at(before, "late", Hive.process("readsTwo", List.of("d.t", "d.u"), List.of()))
                        .deleted())
                .isEmpty();
        assertThat(catalog.at(before, "late", Hive.process("writes", List.of("d.t"), List.of("d.u")))
                        .deleted())
                .isEmpty();
        assertThat(catalog.at(before, "late", Hive.process("wrote", List.of("d.u"), List.of("d.t")))
                        .deleted())
                .containsExactly("wrote");
    }

    @Test
    void anEmptyListOfOutputsMeansUnknownSoTheProcessStaysWithThoseThatItHas() {
        catalog.send(Hive.process("p", List.of("d.t"), List.of("d.u")), Hive.process("p", List.of("d.t"), List.of()));

        assertThat(catalog.deleted()).isEmpty();
        assertThat(catalog.send(Hive.dropTable("d.t")).deleted()).doesNotContain("p");
        assertThat(catalog.send(Hive.dropTable("d.u")).deleted()).contains("p");
    }

    @Test
    void aProcessGoesWhenAnUpdateOfItsLastOutputLetsGoOfItButNotOneOfItsLastInput() {
        catalog.send(
                Hive.process("writes", List.of("d.t"), List.of("d.u")),
                Hive.process("reads", List.of("d.t"), List.of()));

        assertThat(catalog.send(Messages.update("hive_table", "d.t@primary", "inputToProcesses", List.of()))
                        .deleted())
                .isEmpty();
        assertThat(catalog.send(Messages.update("hive_table", "d.u@primary", "outputFromProcesses", List.of()))
                        .deleted())
                .containsExactly("writes");
    }

    @Test
    void anEmptyListOfInputsMeansUnknownWhileTheyAreAllThatKeepsTheProcess() {
        catalog.send(Hive.process("p", List.of("d.t"), List.of()), Hive.process("p", List.of(), List.of()));

        assertThat(catalog.neighbours("p")).containsExactly("d.t@primary");
        assertThat(catalog.send(Hive.dropTable("d.t")).deleted()).contains("p");
    }
}
