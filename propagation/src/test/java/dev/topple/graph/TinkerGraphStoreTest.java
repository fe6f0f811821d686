package dev.topple.graph;

import static org.assertj.core.api.Assertions.assertThat;

import dev.topple.Catalog;
import dev.topple.engine.EngineSettings;
import dev.topple.fixtures.Hive;
import org.junit.jupiter.api.Test;

class TinkerGraphStoreTest extends GraphStoreContract {
    @Override
    protected GraphState newState() {
        return GraphState.on(new TinkerGraphStore());
    }

    @Test
    void answersGremlinTraversals() {
        TinkerGraphStore store = new TinkerGraphStore();
        new Catalog(Catalog.shippedRules(), EngineSettings.DEFAULT, GraphState.on(store))
                .send(Hive.database("d"), Hive.table("d.t", "a", "b"), Hive.table("d.t", "a"));

        assertThat(store.traversal()
                        .V()
                        .has("hive_table", "name", "t")
                        .outE("hive_table_columns")
                        .has("status", "ACTIVE")
                        .inV()
                        .values("qualifiedName")
                        .toList())
                .containsExactly("d.t.a@primary");
    }
}
