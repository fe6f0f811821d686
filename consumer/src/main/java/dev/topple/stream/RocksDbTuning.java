package dev.topple.stream;

import java.util.Map;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.Cache;
import org.rocksdb.CompactionStyle;
import org.rocksdb.CompressionType;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;

/** Sizes RocksDB for records of a few kilobytes that are read by key. Each graph takes some 200 MiB outside the heap. */
public final class RocksDbTuning implements RocksDBConfigSetter {
    private final Cache cache = new LRUCache(64 << 20);

    public RocksDbTuning() {}

    @Override
    public void setConfig(String storeName, Options options, Map<String, Object> configs) {
        options.setTableFormatConfig(((BlockBasedTableConfig) options.tableFormatConfig())
                .setBlockCache(cache)
                .setBlockSize(16 << 10));
        options.setCompressionType(CompressionType.LZ4_COMPRESSION).setCompactionStyle(CompactionStyle.LEVEL);
        options.setWriteBufferSize(48 << 20)
                .setMemtablePrefixBloomSizeRatio(0.02)
                .setMemtableWholeKeyFiltering(true);
    }

    @Override
    public void close(String storeName, Options options) {
        cache.close();
    }
}
