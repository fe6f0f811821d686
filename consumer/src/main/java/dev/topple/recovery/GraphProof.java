package dev.topple.recovery;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Longs;
import dev.topple.graph.GraphState;
import dev.topple.kafka.ClusterException;
import dev.topple.kafka.ClusterHistory;
import dev.topple.kafka.JournalEntry;
import dev.topple.kafka.TopicReader;
import dev.topple.pipeline.Positions;
import dev.topple.storage.DamagedStateException;
import dev.topple.storage.KeyValues;
import dev.topple.storage.Row;
import dev.topple.storage.Rows;
import dev.topple.storage.Space;
import java.util.Iterator;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a task's store is the journal's graph, before the task applies or tidies anything. Streams says so
 * when it has restored a store, but has been seen to say so of a store that it had only begun to restore.
 *
 * <p>The store must add up to the checksum in its {@link Bookmark}, so that no record of it is missing, outdated or left
 * over. And the journal must have no record between the bookmark and the group's committed offset. The proof changes nothing.
 */
public final class GraphProof {
    /** What to do about the store. */
    public sealed interface Verdict {}

    /** Work may go on. That includes a rebuild that is under way, or that has just been found necessary. */
    public record Usable(BookmarkedGraph graph, @Nullable String whyRebuilt) implements Verdict {}

    /** The local copy must be thrown away, and read again from the changelog. */
    public record RestoreAgain(String why) implements Verdict {}

    private final EstateLog estate;
    private final KeyValues store;
    private final long committed;

    public GraphProof(EstateLog estate, KeyValues store) {
        this.estate = estate;
        this.store = store;
        committed = estate.offsets().settled(estate.journal());
    }

    /**
     * Reads the whole store.
     *
     * @param freshCopy this copy has just been read from the changelog, so reading it again would not help
     * @param damage what made the last task fail on this graph, if that was a damaged record
     * @throws ClusterException if the graph must be rebuilt and cannot be
     */
    public Verdict judge(boolean freshCopy, @Nullable String damage) {
        Bookmark bookmark = null;
        try {
            bookmark = Bookmark.in(store);
            if (bookmark == null) {
                return store.keysFrom(new byte[1], 1).isEmpty()
                        ? judgeEmpty(freshCopy)
                        : judgeUnmarked(freshCopy, damage);
            }
            return judge(inThisJournal(bookmark), freshCopy, damage);
        } catch (DamagedStateException e) {
            return failed(freshCopy, "it has a damaged record", bookmark, false);
        }
    }

    /** The journal's records from the graph's place up to this offset have expired unread. It is 0 if none have. */
    public long expiredUpTo(BookmarkedGraph graph) {
        long start = estate.offsets().start(estate.journal());
        // The marker that ends a transaction takes an offset, and the group need not have committed past it.
        return start > Math.max(graph.received(), committed) + 1 ? start : 0;
    }

    private Verdict judgeEmpty(boolean freshCopy) {
        boolean changelogWasLost =
                ClusterHistory.of(estate.cluster()).wasReplaced(estate.cluster().changelog());
        if (committed > 0 || (changelogWasLost && estate.offsets().end(estate.journal()) > 0)) {
            return failed(freshCopy, "it is empty, and the journal is not", null, false);
        }
        return usable(new Bookmark(estate.journalId(), estate.name(), 0, 0, 0, null));
    }

    private Verdict judge(Bookmark bookmark, boolean freshCopy, @Nullable String damage) {
        RebuildState rebuild = bookmark.rebuild();
        if (rebuild != null && !rebuild.phase().hasChecksum()) {
            return freshCopy ? usable(bookmark) : new RestoreAgain("it was left early in a rebuild");
        }
        if (Bookmark.checksumOf(store) != bookmark.checksum()) {
            return failed(freshCopy, "its records do not add up to its checksum", bookmark, false);
        }
        if (lastRecordFrom(bookmark.received()).isPresent()) {
            String why =
                    "it stands at offset " + bookmark.received() + " of the journal, and the group at " + committed;
            return failed(freshCopy, why, null, false);
        }
        if (damage != null) {
            return failed(freshCopy, damage, bookmark, rebuild == null);
        }
        // The changelog may well be ahead, if the group's offsets have expired or were moved back. A local copy that is
        // ahead of the changelog, though, holds a transaction that was never committed.
        if (bookmark.received() > committed && !freshCopy) {
            return new RestoreAgain("it is ahead of the group's offset in the journal");
        }
        return usable(bookmark);
    }

    /** Release 0.1.0 wrote no bookmark, so its graph is trusted only as the changelog has it. */
    private Verdict judgeUnmarked(boolean freshCopy, @Nullable String damage) {
        if (!freshCopy) {
            return new RestoreAgain("it does not say where it stands in the journal");
        }
        GraphState state = GraphState.on(store);
        // That release kept the records that waited their turn in the store, under their offsets.
        Iterator<Row> waiting = state.rows().scan(Space.BACKLOG.group(), Rows.ALL);
        long next = waiting.hasNext() ? Longs.fromByteArray(waiting.next().key()) : committed;
        Bookmark bookmark =
                new Bookmark(estate.journalId(), estate.name(), next, committed, Bookmark.checksumOf(store), null);
        boolean isBehind = next == committed
                && lastRecordFrom(0)
                        .map(record -> JournalEntry.of(record).input())
                        .filter(last -> !new Positions(state).hasReached(last.source()))
                        .isPresent();
        if (isBehind || damage != null) {
            return failed(
                    true, requireNonNullElse(damage, "it lacks the last record that was applied"), bookmark, !isBehind);
        }
        BookmarkedGraph graph = new BookmarkedGraph(store, bookmark);
        // This stays in memory until the graph is first saved.
        graph.state().rows().removeAll(Space.BACKLOG.group(), Rows.ALL);
        return new Usable(graph, null);
    }

    /** A journal that was made again starts over at offset 0. The graph goes on from what it has. */
    private Bookmark inThisJournal(Bookmark bookmark) {
        if (!bookmark.estate().equals(estate.name())) {
            throw new ClusterException("Cannot use partition " + estate.partition() + " of "
                    + estate.cluster().changelog()
                    + " for the estate '" + estate.name() + "': it holds the graph of '" + bookmark.estate()
                    + "'. Delete "
                    + estate.cluster().topics().estates()
                    + ", and list the estates in the order in which they were added.");
        }
        if (bookmark.journalId().equals(estate.journalId())) {
            return bookmark;
        }
        if (bookmark.rebuild() != null) {
            RebuildPlanner.requireWholeJournal(estate);
        }
        return new Bookmark(estate.journalId(), estate.name(), 0, 0, bookmark.checksum(), null);
    }

    private Optional<ConsumerRecord<byte[], byte[]>> lastRecordFrom(long offset) {
        long from =
                offset >= committed ? offset : Math.max(offset, estate.offsets().start(estate.journal()));
        return TopicReader.last(estate.cluster(), estate.journal(), from, committed, record -> true);
    }

    /**
     * The first cure is another copy, and the second a rebuild.
     *
     * @param bookmark what the store says of its place, if that is worth anything
     * @param graphIsWhole the store has all that the service wrote, so it shows what consumers were told
     */
    private Verdict failed(boolean freshCopy, String why, @Nullable Bookmark bookmark, boolean graphIsWhole) {
        if (!freshCopy) {
            return new RestoreAgain(why);
        }
        long silentUntil = committed > 0 ? committed : estate.offsets().end(estate.journal());
        if (bookmark != null
                && committed > 0
                && lastRecordFrom(bookmark.received()).isEmpty()) {
            // Records that were waiting their turn have told consumers nothing yet.
            silentUntil = bookmark.rebuild() == null
                    ? bookmark.next()
                    : bookmark.rebuild().silentUntil();
        }
        RebuildState rebuild = new RebuildPlanner(estate).plan(silentUntil, graphIsWhole, null);
        Bookmark start = new Bookmark(estate.journalId(), estate.name(), 0, committed, 0, rebuild);
        return new Usable(new BookmarkedGraph(store, start), why);
    }

    private Verdict usable(Bookmark bookmark) {
        return new Usable(new BookmarkedGraph(store, bookmark), null);
    }
}
