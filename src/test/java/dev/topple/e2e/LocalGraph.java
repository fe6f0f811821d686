package dev.topple.e2e;

import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.rocksdb.ColumnFamilyDescriptor;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;

/** Reads and changes the RocksDB of an instance that has stopped, as a fault of Streams or of the disk would. */
record LocalGraph(Path folder) {
    static LocalGraph of(Deployment topple, Path dataFolder) {
        return new LocalGraph(dataFolder.resolve("state/" + topple.name + "/0_0/rocksdb/graph"));
    }

    /** The records, without the changelog offset that Streams keeps beside them. */
    NavigableMap<byte[], byte[]> read() {
        NavigableMap<byte[], byte[]> records = new TreeMap<>(Arrays::compareUnsigned);
        open(database -> {
            try (RocksIterator all = database.newIterator()) {
                for (all.seekToFirst(); all.isValid(); all.next()) {
                    records.put(all.key(), all.value());
                }
            }
        });
        return records;
    }

    /** Leaves the changelog offset as it is, so that Streams takes the store for up to date. */
    void replaceWith(NavigableMap<byte[], byte[]> records) {
        open(database -> {
            database.deleteRange(new byte[1], new byte[] {(byte) 0xFF});
            for (Map.Entry<byte[], byte[]> record : records.entrySet()) {
                database.put(record.getKey(), record.getValue());
            }
        });
    }

    /** The file that holds the most records. */
    Path largestFile() throws IOException {
        return MoreFiles.listFiles(folder).stream()
                .filter(file -> file.toString().endsWith(".sst"))
                .max(Comparator.comparing(file -> file.toFile().length()))
                .orElseThrow();
    }

    private interface Use {
        void of(RocksDB database) throws RocksDBException;
    }

    private void open(Use use) {
        RocksDB.loadLibrary();
        List<ColumnFamilyHandle> handles = new ArrayList<>();
        try (Options options = new Options();
                RocksDB database = RocksDB.open(
                        folder.toString(),
                        Lists.transform(
                                RocksDB.listColumnFamilies(options, folder.toString()), ColumnFamilyDescriptor::new),
                        handles)) {
            use.of(database);
            handles.forEach(ColumnFamilyHandle::close);
        } catch (RocksDBException e) {
            throw new IllegalStateException(e);
        }
    }
}
