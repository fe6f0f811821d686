package dev.topple.storage;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The pages in use. Changed ones stay here until {@link #commit}, so {@link #rollback} only has to forget them. */
final class PageCache {
    private static final int CLEAN_PAGES = 256;

    private final KeyValues store;
    private final Map<Key, Page> pages = new LinkedHashMap<>(4 * CLEAN_PAGES, 0.75f, true);
    private final Map<Key, Page> changed = new LinkedHashMap<>();

    PageCache(KeyValues store) {
        this.store = store;
    }

    /** An empty page if the store has none. */
    Page get(byte[] key) {
        Key lookup = new Key(key);
        Page page = pages.get(lookup);
        if (page == null) {
            page = changed.get(lookup);
        }
        if (page == null) {
            byte[] record = read(() -> store.get(key));
            page = record == null ? new Page(key) : Page.decode(key, record);
        } else {
            return page;
        }
        if (!page.isHeavy()) {
            pages.put(lookup, page);
            if (pages.size() > CLEAN_PAGES) {
                pages.remove(pages.keySet().iterator().next());
            }
        }
        return page;
    }

    void change(Page page) {
        if (!page.dirty) {
            page.dirty = true;
            changed.put(new Key(page.key), page);
        }
    }

    int changedPages() {
        return changed.size();
    }

    /** The first keys in a range, those of uncommitted pages too. */
    List<byte[]> keys(byte[] from, byte[] to, int limit) {
        NavigableSet<byte[]> keys = new TreeSet<>(Arrays::compareUnsigned);
        keys.addAll(requireNonNull(read(() -> store.keys(from, to, limit))));
        for (Page page : changed.values()) {
            if (!page.stored
                    && Arrays.compareUnsigned(from, page.key) <= 0
                    && Arrays.compareUnsigned(page.key, to) <= 0) {
                keys.add(page.key);
            }
        }
        return ImmutableList.copyOf(Iterables.limit(keys, limit));
    }

    void commit() {
        changed.forEach((key, page) -> {
            boolean empty = page.size() == 0;
            if (page.stored || !empty) {
                write(page.key, empty ? null : page.encode());
            }
            page.stored = !empty;
            page.dirty = false;
            if (page.isHeavy()) {
                pages.remove(key);
            }
        });
        changed.clear();
    }

    void rollback() {
        changed.keySet().forEach(pages::remove);
        changed.clear();
    }

    private void write(byte[] key, byte @Nullable [] record) {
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
            throw new StoreException("Cannot read the state store: " + e.getMessage(), e);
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
