package dev.topple.storage;

import java.util.Arrays;

/** A key and a value within a group. Neither array may be changed. */
@SuppressWarnings("ArrayRecordComponent") // Rows are never compared, and copying them would be the store's main cost.
public record Row(byte[] key, byte[] value) {
    int size() {
        return key.length + value.length + 3;
    }

    boolean startsWith(byte[] prefix) {
        return key.length >= prefix.length && Arrays.equals(key, 0, prefix.length, prefix, 0, prefix.length);
    }
}
