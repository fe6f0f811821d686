package dev.topple.rules;

import static com.google.common.base.Preconditions.checkState;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.topple.Catalog;
import dev.topple.engine.EngineSettings;
import dev.topple.fixtures.Hive;
import dev.topple.graph.GraphState;
import dev.topple.model.entity.Deletion;
import dev.topple.storage.KeyValues;
import dev.topple.storage.MemoryKeyValues;
import dev.topple.storage.StoreException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class DeleteProcessorTest {
    @Test
    void whatAProcessorNamesJoinsTheWalk() {
        Catalog catalog = with(
                (deleted, graph, deletes) -> {
                    if (deleted.qualifiedName().equals("d.t@primary")) {
                        graph.find("DataSet", "d.t_backup@primary").ifPresent(deletes::entity);
                        graph.linked(deleted, "columns")
                                .forEach(column -> deletes.document("profile", "profile/" + column.qualifiedName()));
                    }
                },
                GraphState.inMemory());

        assertThat(catalog.send(Hive.dropTable("d.t")).deleted())
                .containsExactly(
                        "d.t.a@primary",
                        "d.t@primary_storage",
                        "profile/d.t.a@primary",
                        "d.t_backup@primary_storage",
                        "d.t_backup@primary",
                        "d.t@primary");
        assertThat(catalog.deletionOf("profile/d.t.a@primary"))
                .extracting(Deletion::rule, Deletion::size)
                .containsExactly("processor", 6);
    }

    @Test
    void aProcessorThatThrowsUndoesTheUpdateThatLedToIt() {
        Catalog catalog = with(
                (deleted, graph, deletes) -> {
                    throw new IllegalStateException("out of order");
                },
                GraphState.inMemory());

        assertThat(catalog.refusal(Hive.table("d.t", "b")))
                .startsWith("PROCESSOR_FAILED")
                .contains("hive_column d.t.a@primary", "out of order");
    }

    @Test
    void aFaultOfTheStoreIsNoDeadLetterEvenIfAProcessorSwallowsIt() {
        AtomicBoolean broken = new AtomicBoolean();
        KeyValues memory = new MemoryKeyValues();
        Catalog catalog = with(
                (deleted, graph, deletes) -> {
                    broken.set(true);
                    try {
                        graph.find("hive_table", "elsewhere.t@primary").ifPresent(deletes::entity);
                    } catch (StoreException swallowed) {
                        broken.set(false);
                    }
                },
                GraphState.on(new KeyValues() {
                    @Override
                    public byte[] get(byte[] key) {
                        checkState(!broken.get(), "disk gone");
                        return memory.get(key);
                    }

                    @Override
                    public void put(byte[] key, byte[] value) {
                        memory.put(key, value);
                    }

                    @Override
                    public List<byte[]> keys(byte[] from, byte[] to, int limit) {
                        return memory.keys(from, to, limit);
                    }
                }));

        assertThatThrownBy(() -> catalog.send(Hive.dropTable("d.t")))
                .isInstanceOf(StoreException.class)
                .hasMessageContaining("disk gone");
        assertThat(catalog.deadLetters).isEmpty();
    }

    private static Catalog with(DeleteProcessor processor, GraphState state) {
        return new Catalog(
                        new DeleteRules(Catalog.shippedRules().model(), List.of(processor)),
                        EngineSettings.DEFAULT,
                        state)
                .send(Hive.table("d.t", "a"), Hive.table("d.t_backup"));
    }
}
