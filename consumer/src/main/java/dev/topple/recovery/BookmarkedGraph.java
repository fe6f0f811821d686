package dev.topple.recovery;

import dev.topple.graph.GraphState;
import dev.topple.storage.KeyValues;
import dev.topple.storage.Rows;
import dev.topple.storage.Space;
import org.jspecify.annotations.Nullable;

/** The store of one estate at work, with the {@link Bookmark} that its next transaction will carry. Not for several threads. */
public final class BookmarkedGraph {
    private final KeyValues store;
    private final String journalId;
    private final String estate;
    private long next;
    private long received;
    private @Nullable RebuildState rebuild;

    /** That of the store before any change through {@link #state} or {@link #notes}. */
    private long checksum;

    /** Opened on first use, because a store that is about to be rebuilt may not open at all. */
    private @Nullable GraphState state;

    private Rows notes;

    BookmarkedGraph(KeyValues store, Bookmark start) {
        this.store = store;
        journalId = start.journalId();
        estate = start.estate();
        next = start.next();
        received = start.received();
        checksum = start.checksum();
        rebuild = start.rebuild();
        notes = new Rows(store);
    }

    public GraphState state() {
        if (state == null) {
            state = GraphState.on(store);
        }
        return state;
    }

    public long next() {
        return next;
    }

    public long received() {
        return received;
    }

    public void appliedUpTo(long offset) {
        next = offset;
        receivedUpTo(offset);
    }

    public void receivedUpTo(long offset) {
        received = Math.max(received, offset);
    }

    public @Nullable RebuildState rebuild() {
        return rebuild;
    }

    /** False for a graph of release 0.1.0, until its first save. An empty store needs no bookmark. */
    public boolean isMarked() {
        return received == 0 || store.get(Space.BOOKMARK.group()) != null;
    }

    /** Must follow every change before Streams gets control back, since Streams may commit then. */
    public void save() {
        notes.commit();
        if (state != null) {
            state.commit();
        }
        long changes =
                notes.checksumChange() + (state == null ? 0 : state.rows().checksumChange());
        new Bookmark(journalId, estate, next, received, checksum + changes, rebuild).writeTo(store);
    }

    void rebuild(@Nullable RebuildState progress) {
        rebuild = progress;
    }

    KeyValues store() {
        return store;
    }

    /** Rows that are no part of the graph, and so outlive its erasure. */
    Rows notes() {
        return notes;
    }

    /** Forgets all that was cached, after records have been removed from the store directly. */
    void reopen(long checksumNow) {
        state = null;
        notes = new Rows(store);
        checksum = checksumNow;
    }
}
