package dev.topple.graph;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.Catalog;
import dev.topple.engine.Engine;
import dev.topple.engine.EngineSettings;
import dev.topple.fixtures.Hive;
import dev.topple.fixtures.Messages;
import dev.topple.model.entity.Source;
import dev.topple.model.hook.HookMessage;
import dev.topple.storage.KeyValues;
import dev.topple.storage.MemoryKeyValues;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PagedGraphStoreTest extends GraphStoreContract {
    @Override
    protected GraphState newState() {
        return GraphState.inMemory();
    }

    @Test
    void writesATableOfTwentyColumnsAsAFewRecords() {
        Writes writes = new Writes();
        Engine engine = new Engine(Catalog.shippedRules(), EngineSettings.DEFAULT, GraphState.on(writes));
        writes.by(engine, Hive.database("d"), Hive.table("d.first", "a"));

        // Its nodes, its attributes, its names, its database's links, and the clock.
        assertThat(writes.by(engine, Hive.table("d.t", columns(20)))).hasSize(5);
    }

    @Test
    void writesNoMoreForOneColumnOfAWideTableThanAFewPages() {
        Writes writes = new Writes();
        Engine engine = new Engine(Catalog.shippedRules(), EngineSettings.DEFAULT, GraphState.on(writes));
        writes.by(engine, Hive.table("d.t", columns(20_000)));

        assertThat(writes.by(engine, Hive.renameColumn("d.t", "c777", "x")))
                .hasSizeLessThan(10)
                .allSatisfy(bytes -> assertThat(bytes).isLessThan(7100));
    }

    private static List<String> columns(int count) {
        return IntStream.range(0, count).mapToObj(i -> "c" + i).toList();
    }

    private static final class Writes implements KeyValues {
        private final KeyValues store = new MemoryKeyValues();
        private final List<Integer> sizes = new ArrayList<>();
        private long offset;

        @CanIgnoreReturnValue
        List<Integer> by(Engine engine, HookMessage... messages) {
            sizes.clear();
            Stream.of(messages)
                    .forEach(message -> engine.apply(
                            Messages.notification(message, ++offset, false),
                            new Source("hook", 0, offset),
                            0,
                            event -> {}));
            return sizes;
        }

        @Override
        public byte[] get(byte[] key) {
            return store.get(key);
        }

        @Override
        public void put(byte[] key, byte[] value) {
            store.put(key, value);
            sizes.add(value == null ? 0 : value.length);
        }

        @Override
        public List<byte[]> keys(byte[] from, byte[] to, int limit) {
            return store.keys(from, to, limit);
        }
    }
}
