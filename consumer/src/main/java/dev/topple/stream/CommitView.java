package dev.topple.stream;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.topple.graph.GraphState;
import dev.topple.storage.KeyValues;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Lets a query see a single commit of a store that goes on changing, without holding up its writer.
 *
 * <p>Streams offers no snapshot, and a busy service commits ten times a second, so a slow query would never fit between
 * two commits. The view therefore remembers what the query read. If a commit came in between, it reads those records
 * again, which is quick enough to fit, and runs the query again on its copies.
 *
 * <p>Only the first records are copied. Of the others it keeps a hash: a record that is the same in two runs was also
 * the same at the commit between them.
 */
final class CommitView implements KeyValues {
    private static final int RUNS = 5;
    private static final int REFRESHES = 10;
    private static final int MAX_COPIES = 2048;
    private static final int MAX_COPIED_BYTES = 8 << 20;

    /** One call on the store. Its result is a list of keys, or a list of at most one value. */
    private sealed interface Read {
        List<byte[]> from(KeyValues store);
    }

    private record Get(Bytes key) implements Read {
        @Override
        public List<byte[]> from(KeyValues store) {
            return Optional.ofNullable(store.get(key.get())).stream().toList();
        }
    }

    private record Keys(Bytes first, Bytes last, int limit) implements Read {
        @Override
        public List<byte[]> from(KeyValues store) {
            return store.keys(first.get(), last.get(), limit);
        }
    }

    private final KeyValues store;
    private final Map<Read, List<byte[]>> copies = new HashMap<>();
    private final Map<Read, Long> hashes = new HashMap<>();
    private long copiedBytes;

    /** The sequence number of the commit that this run is meant to see. */
    private long commit;

    /** Whether this run has read something that may be from another commit. */
    private boolean inDoubt;

    private CommitView(KeyValues store) {
        this.store = store;
    }

    /**
     * Runs the query until it has seen a single commit, or a few times. What it throws is passed on only from a run
     * that saw a single commit, since pages from two commits need not fit together.
     *
     * @return empty if no run saw a single commit, and the last one failed
     */
    static <T> Optional<Queries.Answer<T>> read(KeyValues store, Function<KeyValues, T> query) {
        CommitView view = new CommitView(store);
        for (int run = 1; run <= RUNS; run++) {
            view.moveToLatestCommit();
            try {
                T value = query.apply(view);
                boolean exact = view.sawOneCommit();
                if (exact || run == RUNS) {
                    return Optional.of(new Queries.Answer<>(value, exact));
                }
            } catch (RuntimeException e) {
                if (view.sawOneCommit()) {
                    throw e;
                }
            }
        }
        return Optional.empty();
    }

    private void moveToLatestCommit() {
        inDoubt = true;
        for (int i = 0; inDoubt && i < REFRESHES; i++) {
            commit = latestCommit();
            copies.replaceAll((read, old) -> read.from(store));
            inDoubt = !copies.isEmpty() && latestCommit() != commit;
        }
    }

    private boolean sawOneCommit() {
        return !inDoubt || latestCommit() == commit;
    }

    private long latestCommit() {
        return GraphState.on(store).clock().sequence();
    }

    @Override
    public byte @Nullable [] get(byte[] key) {
        List<byte[]> value = result(new Get(Bytes.wrap(key)));
        return value.isEmpty() ? null : value.get(0).clone();
    }

    @Override
    public List<byte[]> keys(byte[] from, byte[] to, int limit) {
        return result(new Keys(Bytes.wrap(from), Bytes.wrap(to), limit));
    }

    @Override
    public void put(byte[] key, byte @Nullable [] value) {
        throw new UnsupportedOperationException("A query cannot write to the store.");
    }

    private List<byte[]> result(Read read) {
        List<byte[]> copy = copies.get(read);
        if (copy != null) {
            return copy;
        }
        boolean alreadyInDoubt = inDoubt;
        // Set first, so that a read which throws leaves the run in doubt too.
        inDoubt = true;
        List<byte[]> result = read.from(store);
        if (copies.size() < MAX_COPIES && copiedBytes < MAX_COPIED_BYTES) {
            copies.put(read, result);
            result.forEach(bytes -> copiedBytes += bytes.length);
        } else {
            Long hash = hash(result);
            inDoubt = !hash.equals(hashes.put(read, hash)) || alreadyInDoubt;
        }
        return result;
    }

    private static long hash(List<byte[]> result) {
        Hasher hasher = Hashing.murmur3_128().newHasher();
        result.forEach(bytes -> hasher.putInt(bytes.length).putBytes(bytes));
        return hasher.hash().asLong();
    }
}
