package dev.topple.replay;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.io.Closer;
import dev.topple.engine.Outcome;
import dev.topple.graph.GraphState;
import dev.topple.kafka.Cluster;
import dev.topple.kafka.JournalEntry;
import dev.topple.kafka.Skips;
import dev.topple.kafka.Topics;
import dev.topple.model.entity.EntityEvent;
import dev.topple.pipeline.DeadLetter;
import dev.topple.pipeline.Output;
import dev.topple.pipeline.Pipeline;
import dev.topple.store.CompressedKeyValues;
import dev.topple.store.TemporaryKeyValues;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * A bounded job. Over the journal it gives the service's own events, one estate after another. Over hook topics it merges
 * the partitions by time into one graph.
 */
public final class Replay implements Closeable {
    private final Closer closer = Closer.create();
    /** One list for each graph. */
    private final List<List<Tape>> graphs = new ArrayList<>();

    private final Skips skips;
    private final boolean journal;
    private boolean emitting;

    /** The end offsets are those of this moment. {@code to} is the first record, in each partition, that is not read. */
    public Replay(Cluster cluster, Admin admin, List<TopicPartition> partitions, @Nullable Bound to) {
        skips = Skips.of(cluster);
        Map<String, String> ids = new Topics(admin).ids(Lists.transform(partitions, TopicPartition::topic));
        journal = partitions.stream()
                .allMatch(partition -> partition.topic().equals(cluster.topics().journal()));
        List<Tape> tapes = partitions.stream()
                .map(partition -> {
                    String id = requireNonNull(ids.get(partition.topic()));
                    return closer.register(new Tape(cluster, partition, id, skips.offsetsIn(partition, id), to));
                })
                .toList();
        graphs.addAll(journal ? Lists.partition(tapes, 1) : List.of(tapes));
    }

    /** From 0 to 1. Safe to call from another thread. */
    public double progress() {
        List<Tape> tapes = graphs.stream().flatMap(List::stream).toList();
        return (double) tapes.stream().mapToLong(Tape::position).sum()
                / Math.max(1, tapes.stream().mapToLong(Tape::end).sum());
    }

    /**
     * Builds each graph from the start, and returns how many records that took.
     *
     * @param from what lies before it is applied in silence
     * @param stopped ends the replay early
     */
    public long run(
            BiFunction<GraphState, Output, Pipeline> pipelines,
            @Nullable Bound from,
            Output out,
            BooleanSupplier stopped)
            throws IOException {
        long records = 0;
        for (List<Tape> tapes : graphs) {
            try (TemporaryKeyValues store = new TemporaryKeyValues()) {
                Pipeline pipeline = pipelines.apply(GraphState.on(new CompressedKeyValues(store)), gated(out));
                emitting = from == null;
                Set<String> started = new HashSet<>();
                Comparator<Tape.Entry> byTime = Comparator.comparingLong(Tape.Entry::time)
                        .thenComparing(entry -> entry.input().source().topic())
                        .thenComparingInt(entry -> entry.input().source().partition());
                for (Iterator<Tape.Entry> entries = Iterators.mergeSorted(tapes, byTime);
                        entries.hasNext() && !stopped.getAsBoolean();
                        records++) {
                    Tape.Entry entry = entries.next();
                    // Once a partition has passed the bound it emits all that follows, or a skewed clock would leave
                    // holes.
                    String partition = journal
                            ? ""
                            : entry.input().source().topic() + "-"
                                    + entry.input().source().partition();
                    emitting = from == null
                            || started.contains(partition)
                            || (!from.isAfter(entry) && started.add(partition));
                    entry.record().applyTo(pipeline, skips);
                }
                if (!journal) {
                    pipeline.endOfInput();
                }
            }
        }
        return records;
    }

    private Output gated(Output out) {
        return new Output() {
            @Override
            public void event(EntityEvent event, byte[] json) {
                if (emitting) {
                    out.event(event, json);
                }
            }

            @Override
            public void deadLetter(DeadLetter letter) {
                if (journal) {
                    JournalEntry.requireSameRefusal(letter, skips);
                }
                if (emitting) {
                    out.deadLetter(letter);
                }
            }

            @Override
            public void applied(String type, Outcome outcome) {
                if (emitting) {
                    out.applied(type, outcome);
                }
            }
        };
    }

    @Override
    public void close() throws IOException {
        closer.close();
    }
}
