package dev.topple.store;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.topple.storage.KeyValues;
import dev.topple.storage.StoreException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteOptions;

/** RocksDB in a temporary folder, for a graph that may not fit the heap and need not outlive the process. */
public final class TemporaryKeyValues implements KeyValues, Closeable {
    static {
        RocksDB.loadLibrary();
    }

    private final Path folder;
    private final RocksDbTuning tuning = new RocksDbTuning();
    private final BloomFilter filter = new BloomFilter();
    private final Options options = new Options()
            .setCreateIfMissing(true)
            .setAvoidFlushDuringShutdown(true)
            .setTableFormatConfig(new BlockBasedTableConfig().setFilterPolicy(filter));
    private final WriteOptions unlogged = new WriteOptions().setDisableWAL(true);
    private final RocksDB database;

    public TemporaryKeyValues() throws IOException {
        folder = Files.createTempDirectory("topple-graph");
        tuning.setConfig("", options, Map.of());
        try {
            database = RocksDB.open(options, folder.toString());
        } catch (RocksDBException e) {
            throw failed(e);
        }
    }

    @Override
    public byte @Nullable [] get(byte[] key) {
        try {
            return database.get(key);
        } catch (RocksDBException e) {
            throw failed(e);
        }
    }

    @Override
    public void put(byte[] key, byte @Nullable [] value) {
        try {
            if (value == null) {
                database.delete(unlogged, key);
            } else {
                database.put(unlogged, key, value);
            }
        } catch (RocksDBException e) {
            throw failed(e);
        }
    }

    @Override
    public List<byte[]> keys(byte[] from, byte[] to, int limit) {
        List<byte[]> keys = new ArrayList<>();
        try (RocksIterator range = database.newIterator()) {
            for (range.seek(from);
                    range.isValid() && keys.size() < limit && Arrays.compareUnsigned(range.key(), to) <= 0;
                    range.next()) {
                keys.add(range.key());
            }
            range.status();
        } catch (RocksDBException e) {
            throw failed(e);
        }
        return keys;
    }

    private StoreException failed(RocksDBException e) {
        return new StoreException("Cannot use the temporary graph in " + folder + ": " + e.getMessage(), e);
    }

    @Override
    public void close() throws IOException {
        database.close();
        tuning.close("", options);
        Stream.of(unlogged, options, filter).forEach(handle -> handle.close());
        MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
}
