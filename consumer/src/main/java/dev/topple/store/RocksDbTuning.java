package dev.topple.store;

import java.util.Map;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.Cache;
import org.rocksdb.CompactionStyle;
import org.rocksdb.CompressionType;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;

/** Sizes RocksDB for records of a kilobyte or two that come compressed and are read by key. Each graph takes some 150 MiB outside the heap. */
public final class RocksDbTuning implements RocksDBConfigSetter {
    private final Cache cache = new LRUCache(64 << 20);

    public RocksDbTuning() {}

    @Override
    public void setConfig(String storeName, Options options, Map<String, Object> configs) {
        options.setTableFormatConfig(((BlockBasedTableConfig) options.tableFormatConfig())
                .setBlockCache(cache)
                .setBlockSize(4 << 10));
        options.setCompressionType(CompressionType.NO_COMPRESSION).setCompactionStyle(CompactionStyle.LEVEL);
        options.setWriteBufferSize(24 << 20).setMaxWriteBufferNumber(4).setLevel0FileNumCompactionTrigger(8);
        options.setMemtablePrefixBloomSizeRatio(0.02).setMemtableWholeKeyFiltering(true);
    }

    @Override
    public void close(String storeName, Options options) {
        cache.close();
    }
}
