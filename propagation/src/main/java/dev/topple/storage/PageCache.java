package dev.topple.storage;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The pages in use. Changed ones stay here until {@link #commit}, so {@link #rollback} only has to forget them. */
final class PageCache {
    private static final int CLEAN_BYTES = 8 << 20;
    /** What a page takes on the heap besides its rows. */
    private static final int PAGE_OVERHEAD = 400;

    /** A page, and the size at which it is counted. */
    private static final class Cached {
        final Page page;
        int weight;

        Cached(Page page) {
            this.page = page;
        }
    }

    private final KeyValues store;
    /** From the least recently used on. */
    private final Map<Key, Cached> pages = new LinkedHashMap<>(64, 0.75f, true);

    private final List<Page> changed = new ArrayList<>();
    /** The last page of each space. A message goes back and forth between a few. */
    private final @Nullable Page[] recent = new Page[256];

    private long cleanBytes;
    private long writes;
    private long checksumChange;

    PageCache(KeyValues store) {
        this.store = store;
    }

    /** An empty page if the store has none. */
    Page get(byte[] key) {
        return get(key, true);
    }

    /** For a key that the store is known not to have. Asking it would cost more than filling the page. */
    @CanIgnoreReturnValue
    Page getUnstored(byte[] key) {
        return get(key, false);
    }

    private Page get(byte[] key, boolean mayBeStored) {
        Page last = recent[key[0] & 0xFF];
        if (last != null && Arrays.equals(last.key, key)) {
            return last;
        }
        Key lookup = new Key(key);
        Cached cached = pages.get(lookup);
        if (cached == null) {
            byte[] record = mayBeStored ? read(() -> store.get(key)) : null;
            cached = new Cached(record == null ? new Page(key) : Page.decode(key, record));
            pages.put(lookup, cached);
            weigh(cached);
        }
        recent[key[0] & 0xFF] = cached.page;
        return cached.page;
    }

    void change(Page page) {
        if (!page.dirty) {
            page.dirty = true;
            changed.add(page);
        }
    }

    /** Forgets the clean pages that do not fit. The caller must hold no page. */
    void trim() {
        if (cleanBytes <= CLEAN_BYTES) {
            return;
        }
        Arrays.fill(recent, null);
        for (Iterator<Cached> oldest = pages.values().iterator();
                oldest.hasNext() && cleanBytes > CLEAN_BYTES / 16 * 15; ) {
            Cached cached = oldest.next();
            cleanBytes -= cached.weight;
            cached.weight = 0;
            if (!cached.page.dirty) {
                oldest.remove();
            }
        }
    }

    int changedPages() {
        return changed.size();
    }

    /** The first keys in a range, those of uncommitted pages too. */
    List<byte[]> keys(byte[] from, byte[] to, int limit) {
        NavigableSet<byte[]> keys = new TreeSet<>(Arrays::compareUnsigned);
        keys.addAll(requireNonNull(read(() -> store.keys(from, to, limit))));
        for (Page page : changed) {
            if (page.stored == null
                    && Arrays.compareUnsigned(from, page.key) <= 0
                    && Arrays.compareUnsigned(page.key, to) <= 0) {
                keys.add(page.key);
            }
        }
        return ImmutableList.copyOf(Iterables.limit(keys, limit));
    }

    void commit() {
        for (Page page : changed) {
            byte[] record = page.size() == 0 ? null : page.encode();
            if (page.stored != null || record != null) {
                write(page.key, page.stored, record);
            }
            page.stored = record;
            page.dirty = false;
            weigh(requireNonNull(pages.get(new Key(page.key))));
        }
        changed.clear();
    }

    long writes() {
        return writes;
    }

    long checksumChange() {
        return checksumChange;
    }

    void rollback() {
        Arrays.fill(recent, null);
        changed.forEach(page -> cleanBytes -= requireNonNull(pages.remove(new Key(page.key))).weight);
        changed.clear();
    }

    private void weigh(Cached cached) {
        int weight = PAGE_OVERHEAD + cached.page.bytes();
        cleanBytes += weight - cached.weight;
        cached.weight = weight;
    }

    private void write(byte[] key, byte @Nullable [] old, byte @Nullable [] record) {
        writes++;
        checksumChange += (record == null ? 0 : Checksum.of(key, record)) - (old == null ? 0 : Checksum.of(key, old));
        try {
            store.put(key, record);
        } catch (RuntimeException e) {
            throw new StoreException("Cannot write to the state store: " + e.getMessage(), e);
        }
    }

    private static <T> @Nullable T read(Supplier<@Nullable T> reading) {
        try {
            return reading.get();
        } catch (RuntimeException e) {
            throw e instanceof StoreException
                    ? e
                    : new StoreException("Cannot read the state store: " + e.getMessage(), e);
        }
    }

    private static final class Key implements Comparable<Key> {
        private final byte[] bytes;
        private final int hash;

        Key(byte[] bytes) {
            this.bytes = bytes;
            this.hash = Arrays.hashCode(bytes);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Key key && Arrays.equals(bytes, key.bytes);
        }

        @Override
        public int hashCode() {
            return hash;
        }

        @Override
        public int compareTo(Key other) {
            return Arrays.compareUnsigned(bytes, other.bytes);
        }
    }
}
