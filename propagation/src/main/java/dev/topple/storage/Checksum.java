package dev.topple.storage;

import java.util.zip.CRC32C;

/**
 * The checksum of a store is the sum of those of its records. A write therefore changes it by a difference that costs
 * only that record, and a store in which any record is missing, outdated or left over has another.
 */
public final class Checksum {
    private Checksum() {}

    public static long of(byte[] key, byte[] record) {
        CRC32C crc = new CRC32C();
        crc.update(key);
        crc.update(record);
        // A CRC is linear, so the same change to two records could cancel out in a sum. Mixing the bits prevents that.
        long mixed = (crc.getValue() << 32 | record.length) * 0x9E3779B97F4A7C15L;
        return (mixed ^ (mixed >>> 29)) * 0xBF58476D1CE4E5B9L;
    }
}
