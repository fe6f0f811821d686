package dev.topple.stream;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Longs;
import dev.topple.graph.GraphState;
import dev.topple.storage.Blobs;
import dev.topple.storage.Decoder;
import dev.topple.storage.Encoder;
import dev.topple.storage.Rows;
import dev.topple.storage.Space;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.streams.processor.api.Record;

/**
 * Journal records that wait in the store for the next transaction. Streams hands over a batch of records between two
 * chances to commit, so ten huge cascades in a row would share one transaction, and one heap.
 *
 * <pre>BACKLOG    journal offset    timestamp | key? | value? | headers</pre>
 */
final class Backlog {
    private final GraphState state;
    private final Blobs blobs;
    private final byte[] group = Space.BACKLOG.group();
    private boolean empty;

    Backlog(GraphState state) {
        this.state = state;
        blobs = new Blobs(state.rows());
        empty = state.rows().isEmpty(group);
    }

    boolean isEmpty() {
        return empty;
    }

    void add(long offset, Record<byte[], byte[]> record) {
        Header[] headers = record.headers().toArray();
        Encoder out = new Encoder(1024)
                .number(record.timestamp())
                .optional(record.key(), Encoder::bytes)
                .optional(record.value(), Encoder::bytes)
                .number(headers.length);
        for (Header header : headers) {
            out.text(header.key()).optional(header.value(), Encoder::bytes);
        }
        blobs.put(group, Longs.toByteArray(offset), out.done());
        state.commit();
        empty = false;
    }

    Record<byte[], byte[]> take() {
        byte[] offset = state.rows().scan(group, Rows.ALL).next().key();
        Decoder in = new Decoder(requireNonNull(blobs.get(group, offset)));
        blobs.remove(group, offset);
        state.commit();
        empty = state.rows().isEmpty(group);
        long timestamp = in.number();
        Record<byte[], byte[]> record =
                new Record<>(in.optional(Decoder::bytes), in.optional(Decoder::bytes), timestamp);
        for (int left = in.length(); left > 0; left--) {
            record.headers().add(in.text(), in.optional(Decoder::bytes));
        }
        return record;
    }
}
