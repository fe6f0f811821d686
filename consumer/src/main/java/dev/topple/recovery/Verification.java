package dev.topple.recovery;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Streams;
import dev.topple.graph.GraphState;
import dev.topple.graph.Node;
import dev.topple.kafka.ClusterException;
import dev.topple.kafka.ClusterHistory;
import dev.topple.kafka.JournalEntry;
import dev.topple.kafka.Skips;
import dev.topple.kafka.TopicReader;
import dev.topple.model.entity.EntityEvent;
import dev.topple.pipeline.DeadLetter;
import dev.topple.pipeline.Output;
import dev.topple.pipeline.Pipeline;
import dev.topple.storage.DamagedStateException;
import dev.topple.storage.KeyValues;
import dev.topple.store.CompressedKeyValues;
import dev.topple.store.TemporaryKeyValues;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.apache.kafka.common.TopicPartition;

/**
 * Compares an estate's graph with a replay of its journal. It takes the graph from the changelog, which every instance
 * proves its copy against, so it works whether or not the service runs. It writes nothing but temporary files.
 */
public final class Verification {
    /** Compaction can remove a record while the changelog is being read, and reading on makes up for that. */
    private static final int READS = 3;

    /** How the stored graph differs from the replay in one live entity. */
    public enum Kind {
        /** The journal gives it, and the graph lacks it. */
        MISSING,
        /** The graph has it, and the journal does not give it. */
        EXTRA,
        /** Its name, attributes or links differ. */
        CHANGED,
        /** The stored record cannot be read. */
        DAMAGED
    }

    /** One entity in which they differ. */
    public record Difference(Kind kind, String typeName, String qualifiedName, String guid) {}

    /**
     * What was compared.
     *
     * @param offset up to which the journal was replayed
     * @param sound false if the changelog does not add up to its checksum, or lacks records that the group has committed
     * @param sameRules false if the journal has been applied under other rules too, which may explain differences
     */
    public record Report(long offset, long entities, long differences, boolean sound, boolean sameRules) {}

    private final EstateLog estate;
    private final Consumer<Difference> found;
    private long entities;
    private long differences;

    public Verification(EstateLog estate, Consumer<Difference> found) {
        this.estate = estate;
        this.found = found;
    }

    /** Throws a {@link ClusterException} if the journal is not whole, or the estate is being rebuilt. */
    public Report run(BiFunction<GraphState, Output, Pipeline> pipelines) throws IOException {
        ClusterHistory history = ClusterHistory.of(estate.cluster());
        if (estate.offsets().start(estate.journal()) > 0
                || history.wasReplaced(estate.journal().topic())) {
            throw cannot(
                    estate.journal().topic()
                            + " no longer has its first records. Compare with the source instead, by 'topple backfill' with --dry-run.");
        }
        try (TemporaryKeyValues copy = new TemporaryKeyValues();
                TemporaryKeyValues replayed = new TemporaryKeyValues()) {
            long committed = estate.offsets().settled(estate.journal());
            KeyValues stored = new CompressedKeyValues(copy);
            boolean sound = readChangelog(copy, stored);
            Bookmark bookmark = Bookmark.in(stored);
            if (bookmark != null && bookmark.rebuild() != null) {
                throw cannot("it is being rebuilt. Try again afterwards.");
            }
            long end = bookmark == null ? committed : bookmark.next();
            GraphState expected = GraphState.on(new CompressedKeyValues(replayed));
            replay(pipelines, expected, end);
            compare(expected, GraphState.on(stored));
            sound &= bookmark == null
                    || TopicReader.last(
                                    estate.cluster(), estate.journal(), bookmark.received(), committed, record -> true)
                            .isEmpty();
            return new Report(end, entities, differences, sound, history.hasOnlyRules(estate.rules()));
        }
    }

    private ClusterException cannot(String why) {
        return new ClusterException("Cannot verify the estate '" + estate.name() + "': " + why);
    }

    /** Returns whether the copy adds up. A reader of committed records always ends between two transactions. */
    private boolean readChangelog(KeyValues copy, KeyValues stored) {
        TopicPartition changelog = new TopicPartition(estate.cluster().changelog(), estate.partition());
        long from = estate.offsets().start(changelog);
        for (int read = 0; read < READS; read++) {
            try (TopicReader reader = TopicReader.toEnd(estate.cluster(), List.of(changelog))) {
                reader.seek(changelog, from);
                reader.forEachRemaining(record -> copy.put(record.key(), record.value()));
                from = reader.end(changelog);
            }
            try {
                Bookmark bookmark = Bookmark.in(stored);
                if (bookmark == null || bookmark.checksum() == Bookmark.checksumOf(stored)) {
                    return true;
                }
            } catch (DamagedStateException e) {
                return false;
            }
        }
        return false;
    }

    private void replay(BiFunction<GraphState, Output, Pipeline> pipelines, GraphState state, long end) {
        Skips skips = Skips.of(estate.cluster());
        Pipeline pipeline = pipelines.apply(state, new Output() {
            @Override
            public void event(EntityEvent event, byte[] json) {}

            @Override
            public void deadLetter(DeadLetter letter) {
                JournalEntry.requireSameRefusal(letter, skips);
            }
        });
        try (TopicReader journal = TopicReader.between(estate.cluster(), estate.journal(), 0, end)) {
            journal.forEachRemaining(record -> JournalEntry.of(record).applyTo(pipeline, skips));
        }
    }

    private void compare(GraphState expected, GraphState stored) {
        expected.graph().nodes(null).forEachRemaining(node -> {
            if (counts(expected, node)) {
                entities++;
                try {
                    Node same = stored.graph().node(node.guid());
                    if (same == null || same.deleted()) {
                        report(Kind.MISSING, node);
                    } else if (!contents(expected, node).equals(contents(stored, same))) {
                        report(Kind.CHANGED, node);
                    }
                } catch (DamagedStateException e) {
                    report(Kind.DAMAGED, node);
                }
            }
        });
        new ReadableNodes(stored).forEachRemaining(node -> {
            Node same = expected.graph().node(node.guid());
            if ((same == null || same.deleted()) && counts(stored, node)) {
                report(Kind.EXTRA, node);
            }
        });
    }

    /** A shell that nothing refers to stands for nothing. */
    private static boolean counts(GraphState state, Node node) {
        return !node.deleted()
                && (!node.shell() || state.graph().links(node.guid()).hasNext());
    }

    private static List<Object> contents(GraphState state, Node node) {
        Set<List<Object>> links = Streams.stream(state.graph().links(node.guid()))
                .map(link -> List.<Object>of(link.role(), link.other()))
                .collect(toSet());
        boolean holdsItsName = node.guid()
                .equals(state.names().get(node.typeName(), node.name()).holder());
        return List.of(state.graph().entity(node), links, holdsItsName);
    }

    private void report(Kind kind, Node node) {
        differences++;
        found.accept(
                new Difference(kind, node.typeName(), node.name(), node.guid().toString()));
    }
}
