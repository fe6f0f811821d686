package dev.topple.recovery;

import dev.topple.kafka.JournalEntry;
import dev.topple.kafka.LogTail;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Applies the journal's records from a graph's own place on, for a graph that is behind what Streams has handed over. */
public final class JournalReading implements AutoCloseable {
    private final BookmarkedGraph graph;
    private final LogTail tail;

    public JournalReading(EstateLog estate, BookmarkedGraph graph) {
        this.graph = graph;
        tail = new LogTail(estate.cluster(), estate.journal(), graph.next());
    }

    /**
     * Returns true once the graph has come to {@code end}.
     *
     * @throws OffsetOutOfRangeException if its next record has expired
     */
    public boolean applyUpTo(long end, BooleanSupplier mayGoOn, Consumer<JournalEntry> apply) {
        while (graph.next() < end && mayGoOn.getAsBoolean()) {
            ConsumerRecord<byte[], byte[]> record = tail.next(end);
            if (record != null) {
                graph.appliedUpTo(record.offset() + 1);
                apply.accept(JournalEntry.of(record));
            } else if (tail.hasReached(end)) {
                graph.appliedUpTo(end);
            }
        }
        return graph.next() >= end;
    }

    @Override
    public void close() {
        tail.close();
    }
}
