package dev.topple.store;

import dev.topple.storage.Decoder;
import dev.topple.storage.Encoder;
import dev.topple.storage.KeyValues;
import java.util.List;
import java.util.function.BiConsumer;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4SafeDecompressor;
import org.jspecify.annotations.Nullable;

/**
 * Compresses each record once, on its way in. It is then a third of its size in the open transaction, in the changelog
 * and in RocksDB, which would otherwise compress it again at every flush and compaction.
 *
 * <pre>version (1) | length | one LZ4 block</pre>
 */
public final class CompressedKeyValues implements KeyValues {
    private static final int VERSION = 1;
    /** No page comes near this. */
    private static final int MAX_LENGTH = 16 << 20;

    private final KeyValues store;
    private final LZ4Compressor compressor = LZ4Factory.fastestInstance().fastCompressor();
    private final LZ4SafeDecompressor decompressor =
            LZ4Factory.fastestInstance().safeDecompressor();
    private byte[] block = {};

    public CompressedKeyValues(KeyValues store) {
        this.store = store;
    }

    @Override
    public byte @Nullable [] get(byte[] key) {
        byte[] record = store.get(key);
        return record == null ? null : decompress(record);
    }

    @Override
    public void forEach(BiConsumer<byte[], byte[]> action) {
        store.forEach((key, record) -> action.accept(key, decompress(record)));
    }

    private byte[] decompress(byte[] record) {
        Decoder in = new Decoder(record);
        in.version(VERSION);
        byte[] value = new byte[Math.min(in.count(), MAX_LENGTH)];
        try {
            if (decompressor.decompress(record, in.position(), record.length - in.position(), value, 0)
                    == value.length) {
                return value;
            }
            throw Decoder.damaged("it is shorter than it says");
        } catch (LZ4Exception e) {
            throw Decoder.damaged("it does not decompress");
        }
    }

    @Override
    public void put(byte[] key, byte @Nullable [] value) {
        if (value == null) {
            store.put(key, null);
            return;
        }
        if (block.length < compressor.maxCompressedLength(value.length)) {
            block = new byte[2 * compressor.maxCompressedLength(value.length)];
        }
        int length = compressor.compress(value, block);
        store.put(
                key,
                new Encoder(length + 3)
                        .octet(VERSION)
                        .number(value.length)
                        .raw(block, 0, length)
                        .done());
    }

    @Override
    public List<byte[]> keys(byte[] from, byte[] to, int limit) {
        return store.keys(from, to, limit);
    }
}
