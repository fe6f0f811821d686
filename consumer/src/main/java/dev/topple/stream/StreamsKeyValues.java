package dev.topple.stream;

import com.google.common.collect.Streams;
import dev.topple.storage.KeyValues;
import dev.topple.store.CompressedKeyValues;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.ReadOnlyKeyValueStore;
import org.jspecify.annotations.Nullable;

/** A Streams state store, as the engine sees it. */
record StreamsKeyValues(ReadOnlyKeyValueStore<byte[], byte[]> store) implements KeyValues {
    static KeyValues of(ReadOnlyKeyValueStore<byte[], byte[]> store) {
        return new CompressedKeyValues(new StreamsKeyValues(store));
    }

    @Override
    public byte @Nullable [] get(byte[] key) {
        return store.get(key);
    }

    /** Only a task has a store that it may write to. */
    @Override
    public void put(byte[] key, byte @Nullable [] value) {
        ((KeyValueStore<byte[], byte[]>) store).put(key, value);
    }

    @Override
    public void forEach(BiConsumer<byte[], byte[]> action) {
        try (KeyValueIterator<byte[], byte[]> all = store.all()) {
            all.forEachRemaining(entry -> action.accept(entry.key, entry.value));
        }
    }

    @Override
    public List<byte[]> keys(byte[] from, byte[] to, int limit) {
        try (KeyValueIterator<byte[], byte[]> range = store.range(from, to)) {
            return Streams.stream(range).limit(limit).map(entry -> entry.key).toList();
        }
    }
}
