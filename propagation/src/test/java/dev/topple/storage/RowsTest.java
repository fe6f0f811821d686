package dev.topple.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Streams;
import com.google.common.primitives.Longs;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class RowsTest {
    private static final byte[] GROUP = {'G'};

    /** Counts what is written. */
    private static final class Metered implements KeyValues {
        final KeyValues store = new MemoryKeyValues();
        long written;
        int largest;

        @Override
        public byte[] get(byte[] key) {
            return store.get(key);
        }

        @Override
        public void put(byte[] key, byte[] value) {
            store.put(key, value);
            written += value == null ? 0 : value.length;
            largest = Math.max(largest, value == null ? 0 : value.length);
        }

        @Override
        public List<byte[]> keys(byte[] from, byte[] to, int limit) {
            return store.keys(from, to, limit);
        }
    }

    @Property(tries = 25, seed = "7")
    void behavesAsASortedMapThroughCommitsAndRollbacks(@ForAll long seed) {
        Random random = new Random(seed);
        KeyValues store = new MemoryKeyValues();
        Rows rows = new Rows(store);
        TreeMap<String, String> committed = new TreeMap<>();
        TreeMap<String, String> expected = new TreeMap<>();
        String padding = "k".repeat(random.nextInt(500));
        for (int i = 0; i < 6000; i++) {
            String key = random.nextInt(2000) + padding;
            int choice = random.nextInt(1000);
            if (choice < (i < 4000 ? 700 : 100)) {
                String value = "v".repeat(random.nextInt(random.nextInt(50) == 0 ? 20_000 : 300));
                rows.put(GROUP, key.getBytes(UTF_8), value.getBytes(UTF_8));
                expected.put(key, value);
            } else if (choice < 980) {
                rows.remove(GROUP, key.getBytes(UTF_8));
                expected.remove(key);
            } else if (choice < 995) {
                rows.commit();
                committed = new TreeMap<>(expected);
                rows = random.nextBoolean() ? rows : new Rows(store);
            } else {
                rows.rollback();
                expected = new TreeMap<>(committed);
            }
            byte[] found = rows.get(GROUP, key.getBytes(UTF_8));
            assertThat(found == null ? null : new String(found, UTF_8)).isEqualTo(expected.get(key));
        }
        assertThat(keys(rows.scan(GROUP, Rows.ALL))).isEqualTo(List.copyOf(expected.keySet()));
        assertThat(keys(rows.scan(GROUP, "1".getBytes(UTF_8), "15".getBytes(UTF_8))))
                .isEqualTo(List.copyOf(expected.subMap("15", "2").keySet()));

        rows.removeAll(GROUP, Rows.ALL);
        rows.commit();
        assertThat(store.keys(new byte[0], new byte[] {(byte) 0xFF}, 1)).isEmpty();
    }

    @Test
    void writesAFewPagesForARowHoweverLargeItsGroup() {
        Metered store = new Metered();
        Rows rows = new Rows(store);
        Random random = new Random(1);
        for (int i = 0; i < 50_000; i++) {
            long before = store.written;
            rows.put(GROUP, Longs.toByteArray(random.nextLong()), new byte[20]);
            if (i % 100 == 0 || i > 49_000) {
                rows.commit();
            }
            assertThat(i <= 49_001 || store.written - before < 3 * 7100).isTrue();
        }
    }

    @Test
    void cutsAHugeValueIntoRecordsThatABrokerTakes() {
        Metered store = new Metered();
        Rows rows = new Rows(store);
        Blobs blobs = new Blobs(rows);
        byte[] huge = new byte[5_000_000];
        new Random(1).nextBytes(huge);
        blobs.put(GROUP, new byte[] {1}, huge);
        blobs.put(GROUP, new byte[] {2}, huge);
        blobs.put(GROUP, new byte[] {1}, Arrays.copyOf(huge, 128 * 1024));
        rows.commit();

        assertThat(blobs.get(GROUP, new byte[] {1})).isEqualTo(Arrays.copyOf(huge, 128 * 1024));
        assertThat(blobs.get(GROUP, new byte[] {2})).isEqualTo(huge);
        assertThat(store.largest).isLessThan(500_000);
    }

    @Test
    void refusesARecordOfAnUnknownFormat() {
        KeyValues store = new MemoryKeyValues();
        store.put(GROUP, new byte[] {2, 1, 0, 0});

        assertThatThrownBy(() -> new Rows(store).get(GROUP, Rows.ALL))
                .isInstanceOf(StoreException.class)
                .hasMessageContaining("format 2");
    }

    private static List<String> keys(Iterator<Row> rows) {
        return Streams.stream(rows).map(row -> new String(row.key(), UTF_8)).toList();
    }
}
