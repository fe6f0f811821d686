package dev.topple.recovery;

import dev.topple.kafka.Cluster;
import dev.topple.kafka.Offsets;
import dev.topple.kafka.TopicReader;
import dev.topple.storage.Checksum;
import dev.topple.storage.Decoder;
import dev.topple.storage.Encoder;
import dev.topple.storage.KeyValues;
import dev.topple.storage.MemoryKeyValues;
import dev.topple.storage.Space;
import dev.topple.store.CompressedKeyValues;
import java.util.Arrays;
import java.util.concurrent.atomic.LongAdder;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Where a stored graph stands in the journal. It is one record of the store, written in every transaction that changes
 * the graph, so a copy of the store can prove by itself that it is whole and how far it has come.
 *
 * <pre>BOOKMARK    version (1) | journal id | estate | next | received | checksum | rebuild?</pre>
 *
 * @param journalId that of the topic in which the offsets count
 * @param next every record before this offset has been applied
 * @param received Streams has handed over every record before this offset. Those from {@code next} on wait their turn.
 * @param checksum of all the other records of the store
 * @param rebuild set while the graph is being built again
 */
public record Bookmark(
        String journalId,
        String estate,
        long next,
        long received,
        long checksum,
        @Nullable RebuildState rebuild) {
    private static final int VERSION = 1;

    /** Null if the store is empty, or only release 0.1.0 has written to it. */
    public static @Nullable Bookmark in(KeyValues store) {
        byte[] record = store.get(Space.BOOKMARK.group());
        if (record == null) {
            return null;
        }
        Decoder in = new Decoder(record);
        in.version(VERSION);
        return new Bookmark(
                in.text(), in.text(), in.number(), in.number(), in.fixed(8), in.optional(RebuildState::read));
    }

    /** The last one that was committed to a partition of the changelog, if there is one. */
    public static @Nullable Bookmark lastIn(Cluster cluster, Offsets offsets, int partition) {
        TopicPartition changelog = new TopicPartition(cluster.changelog(), partition);
        KeyValues last = new MemoryKeyValues();
        TopicReader.last(
                        cluster,
                        changelog,
                        offsets.start(changelog),
                        offsets.end(changelog),
                        record -> isKey(record.key()))
                .ifPresent(record -> last.put(record.key(), record.value()));
        return in(new CompressedKeyValues(last));
    }

    static boolean isKey(byte[] key) {
        return Arrays.equals(key, Space.BOOKMARK.group());
    }

    /** Reads the whole store. */
    static long checksumOf(KeyValues store) {
        LongAdder sum = new LongAdder();
        store.forEach((key, record) -> sum.add(isKey(key) ? 0 : Checksum.of(key, record)));
        return sum.sum();
    }

    void writeTo(KeyValues store) {
        store.put(
                Space.BOOKMARK.group(),
                new Encoder(80)
                        .octet(VERSION)
                        .text(journalId)
                        .text(estate)
                        .number(next)
                        .number(received)
                        .fixed(checksum, 8)
                        .optional(rebuild, RebuildState::write)
                        .done());
    }
}
