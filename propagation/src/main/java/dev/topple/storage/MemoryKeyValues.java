package dev.topple.storage;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Keeps everything on the heap. */
public final class MemoryKeyValues implements KeyValues {
    private final NavigableMap<byte[], byte[]> entries = new TreeMap<>(Arrays::compareUnsigned);

    @Override
    public byte @Nullable [] get(byte[] key) {
        return entries.get(key);
    }

    @Override
    public void put(byte[] key, byte @Nullable [] value) {
        if (value == null) {
            entries.remove(key);
        } else {
            entries.put(key, value);
        }
    }

    @Override
    public List<byte[]> keys(byte[] from, byte[] to, int limit) {
        return ImmutableList.copyOf(
                Iterables.limit(entries.subMap(from, true, to, true).keySet(), limit));
    }
}
