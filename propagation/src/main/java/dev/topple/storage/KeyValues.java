package dev.topple.storage;

import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A store of bytes whose keys sort as unsigned bytes. Whatever it throws is a fault, and never "not found". */
public interface KeyValues {
    byte @Nullable [] get(byte[] key);

    /** A null value removes the key. */
    void put(byte[] key, byte @Nullable [] value);

    /** The first {@code limit} keys from {@code from} to {@code to}, both included. */
    List<byte[]> keys(byte[] from, byte[] to, int limit);

    /** The first keys from {@code from} to the end of the store. Every key starts with a letter. */
    default List<byte[]> keysFrom(byte[] from, int limit) {
        return keys(from, new byte[] {(byte) 0xFF}, limit);
    }

    /** Every key with its value, in order. */
    default void forEach(BiConsumer<byte[], byte[]> action) {
        for (List<byte[]> keys = keysFrom(new byte[1], 1000);
                !keys.isEmpty();
                keys = keysFrom(Rows.after(keys.get(keys.size() - 1)), 1000)) {
            keys.forEach(key -> Optional.ofNullable(get(key)).ifPresent(value -> action.accept(key, value)));
        }
    }
}
