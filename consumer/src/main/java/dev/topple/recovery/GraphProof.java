package dev.topple.recovery;

import static java.util.Objects.requireNonNull;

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
import java.util.List;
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
    public record RestoreAgain(String why, boolean explainsDamage) implements Verdict {}

    /** Where the local copy has come from. */
    public enum Copy {
        /** An earlier run or task has left it. */
        KEPT,
        /** This instance has read it from the changelog, though that may be long ago. */
        READ_SINCE_START,
        /** It has just been read because the last copy failed, so reading it once more would not help. */
        READ_AGAIN
    }

    private static final String DAMAGED = "it has a damaged record";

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
     * @param damaged the last tasks have failed on a damaged record of this graph, though it added up
     * @throws ClusterException if the graph must be rebuilt and cannot be
     */
    public Verdict judge(Copy copy, boolean damaged) {
        Bookmark bookmark = null;
        try {
            bookmark = Bookmark.in(store);
            if (bookmark == null) {
                return store.keysFrom(new byte[1], 1).isEmpty() ? judgeEmpty(copy) : judgeUnmarked(copy, damaged);
            }
            return judge(inThisJournal(bookmark), copy, damaged);
        } catch (DamagedStateException e) {
            return failed(copy, DAMAGED, bookmark, false);
        }
    }

    /** The journal's records from the graph's place up to this offset have expired unread. It is 0 if none have. */
    public long expiredUpTo(BookmarkedGraph graph) {
        long start = estate.offsets().start(estate.journal());
        // The marker that ends a transaction takes an offset, and the group need not have committed past it.
        return start > Math.max(graph.received(), committed) + 1 ? start : 0;
    }

    private Verdict judgeEmpty(Copy copy) {
        if (committed > 0 || mayHaveLostItsChangelog()) {
            return failed(copy, "it is empty, and the journal is not", null, false);
        }
        return usable(new Bookmark(estate.journalId(), estate.name(), 0, 0, 0, null));
    }

    /** An estate whose first record has come since this run began is new, whatever the others once lost. */
    private boolean mayHaveLostItsChangelog() {
        if (!ClusterHistory.of(estate.cluster()).wasReplaced(estate.cluster().changelog())) {
            return false;
        }
        try (TopicReader journal =
                TopicReader.toEnd(TopicReader.oneByOne(estate.cluster()), List.of(estate.journal()))) {
            return journal.hasNext()
                    ? requireNonNull(journal.next()).timestamp() < estate.startedAt()
                    : estate.offsets().start(estate.journal()) > 0;
        }
    }

    private Verdict judge(Bookmark bookmark, Copy copy, boolean damaged) {
        RebuildState rebuild = bookmark.rebuild();
        boolean hasChecksum = rebuild == null || rebuild.phase().hasChecksum();
        if (hasChecksum && Bookmark.checksumOf(store) != bookmark.checksum()) {
            return failed(copy, "its records do not add up to its checksum", bookmark, false);
        }
        if (lastRecordFrom(bookmark.received()).isPresent()) {
            String why =
                    "it stands at offset " + bookmark.received() + " of the journal, and the group at " + committed;
            return failed(copy, why, null, false);
        }
        if (isBehindTheChangelog(bookmark)) {
            return new RestoreAgain(
                    "it stands at offset " + bookmark.received() + ", and the changelog is further", true);
        }
        if (!hasChecksum) {
            return copy == Copy.KEPT ? new RestoreAgain("it was left early in a rebuild", true) : usable(bookmark);
        }
        if (damaged) {
            return addsUpButIsDamaged(copy, bookmark, rebuild == null);
        }
        // The changelog may well be ahead, if the group's offsets have expired or were moved back. A local copy that is
        // ahead of the changelog, though, holds a transaction that was never committed.
        if (bookmark.received() > committed && copy == Copy.KEPT) {
            return new RestoreAgain("it is ahead of the group's offset in the journal", false);
        }
        return usable(bookmark);
    }

    /** The changelog is asked only if the journal cannot tell, because the records after the bookmark have expired. */
    private boolean isBehindTheChangelog(Bookmark bookmark) {
        if (estate.offsets().start(estate.journal()) <= bookmark.received()) {
            return false;
        }
        Bookmark last = Bookmark.lastIn(estate.cluster(), estate.offsets(), estate.partition());
        return last != null && last.journalId().equals(bookmark.journalId()) && last.received() > bookmark.received();
    }

    /** Release 0.1.0 wrote no bookmark, so its graph is trusted only as the changelog has it. */
    private Verdict judgeUnmarked(Copy copy, boolean damaged) {
        if (copy == Copy.KEPT) {
            return new RestoreAgain("it does not say where it stands in the journal", false);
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
        if (isBehind) {
            return failed(copy, "it lacks the last record that was applied", bookmark, false);
        }
        if (damaged) {
            return addsUpButIsDamaged(copy, bookmark, true);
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
        return TopicReader.last(
                TopicReader.oneByOne(estate.cluster()), estate.journal(), from, committed, record -> true);
    }

    /** The service wrote the damaged record, so the disk is not to blame. */
    private Verdict addsUpButIsDamaged(Copy copy, Bookmark bookmark, boolean graphIsWhole) {
        return copy == Copy.READ_AGAIN
                ? failed(copy, DAMAGED, bookmark, graphIsWhole)
                : new RestoreAgain(DAMAGED, false);
    }

    /**
     * The first cure is another copy, and the second a rebuild.
     *
     * @param bookmark what the store says of its place, if that is worth anything
     * @param graphIsWhole the store has all that the service wrote, so it shows what consumers were told
     */
    private Verdict failed(Copy copy, String why, @Nullable Bookmark bookmark, boolean graphIsWhole) {
        if (copy != Copy.READ_AGAIN) {
            return new RestoreAgain(why, true);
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
