package dev.topple.storage;

import com.google.common.collect.Iterators;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Values of any size, cut into rows so that no stored record outgrows what a broker takes. Keys must be of one length. */
public final class Blobs {
    private static final int CHUNK = 128 * 1024;

    private final Rows rows;

    public Blobs(Rows rows) {
        this.rows = rows;
    }

    public byte @Nullable [] get(byte[] group, byte[] key) {
        byte[] first = rows.get(group, key);
        if (first == null || first.length < CHUNK) {
            return first;
        }
        return Bytes.concat(Iterators.toArray(Iterators.transform(rows.scan(group, key), Row::value), byte[].class));
    }

    public void put(byte[] group, byte[] key, byte[] value) {
        byte[] old = rows.get(group, key);
        if (old != null && old.length == CHUNK) {
            rows.removeAll(group, key);
        }
        rows.put(group, key, value.length <= CHUNK ? value : Arrays.copyOf(value, CHUNK));
        for (int from = CHUNK; from < value.length; from += CHUNK) {
            rows.put(
                    group,
                    Bytes.concat(key, Ints.toByteArray(from)),
                    Arrays.copyOfRange(value, from, Math.min(from + CHUNK, value.length)));
        }
    }

    public void remove(byte[] group, byte[] key) {
        rows.removeAll(group, key);
    }
}
