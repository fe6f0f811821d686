package dev.topple.storage;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A store of bytes whose keys sort as unsigned bytes. Whatever it throws is a fault, and never "not found". */
public interface KeyValues {
    byte @Nullable [] get(byte[] key);

    /** A null value removes the key. */
    void put(byte[] key, byte @Nullable [] value);

    /** The first {@code limit} keys from {@code from} to {@code to}, both included. */
    List<byte[]> keys(byte[] from, byte[] to, int limit);
}
