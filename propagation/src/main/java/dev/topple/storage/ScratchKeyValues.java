package dev.topple.storage;

import static java.util.Objects.requireNonNullElse;

import java.util.Arrays;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Reads through to a store, and keeps its own writes to itself: a dry run takes the real path on one of these. */
public final class ScratchKeyValues implements KeyValues {
    private static final byte[] REMOVED = {};

    private final KeyValues base;
    private final KeyValues writes = new MemoryKeyValues();

    public ScratchKeyValues(KeyValues base) {
        this.base = base;
    }

    @Override
    public byte @Nullable [] get(byte[] key) {
        byte[] written = writes.get(key);
        if (written == null) {
            return base.get(key);
        }
        return written.length == 0 ? null : written;
    }

    @Override
    public void put(byte[] key, byte @Nullable [] value) {
        writes.put(key, requireNonNullElse(value, REMOVED));
    }

    /** Removed keys are listed too. {@link Rows} reads them as empty groups. */
    @Override
    public List<byte[]> keys(byte[] from, byte[] to, int limit) {
        NavigableSet<byte[]> merged = new TreeSet<>(Arrays::compareUnsigned);
        merged.addAll(base.keys(from, to, limit));
        merged.addAll(writes.keys(from, to, limit));
        return merged.stream().limit(limit).toList();
    }
}
