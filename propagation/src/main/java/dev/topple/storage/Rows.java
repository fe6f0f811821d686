package dev.topple.storage;

import com.google.common.collect.AbstractIterator;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.model.hook.Refusal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Groups of sorted rows. A small group is one stored record, and a large one is a B-tree of records: what is written
 * together costs one write, and no write costs more than a few pages, however large its group.
 *
 * <p>Changes reach the store at {@link #commit}. Iterators hold no page and survive changes. Not for several threads.
 */
public final class Rows {
    /** The empty key or prefix. */
    @SuppressWarnings("MutablePublicArray") // It has no element to change.
    public static final byte[] ALL = {};

    private static final int BATCH = 128;
    private static final int MAX_HEIGHT = 64;

    /** What the two bytes of a key's length can hold. */
    private static final int MAX_KEY_BYTES = 65_535;

    /** A page may hold two large rows, and must still fit a record of the changelog. */
    private static final int MAX_ROW_BYTES = 900_000;

    private final PageCache pages;

    public Rows(KeyValues store) {
        pages = new PageCache(store);
    }

    public byte @Nullable [] get(byte[] group, byte[] key) {
        Page page = root(group);
        for (int depth = 0; !page.leaf; depth++) {
            page = child(group, page, page.childFor(key), depth);
        }
        int index = page.search(key);
        return index < 0 ? null : page.value(index);
    }

    public void put(byte[] group, byte[] key, byte[] value) {
        if (key.length > MAX_KEY_BYTES || key.length + value.length > MAX_ROW_BYTES) {
            throw new Refusal(
                    Refusal.Reason.TOO_LARGE,
                    "",
                    "A part of it that must be stored in one piece takes " + (key.length + value.length)
                            + " bytes, which is too many.");
        }
        Page root = root(group);
        Row sibling = insert(root, root, key, value, 0);
        if (sibling != null) {
            Row lower = splitOff(root, root, 0);
            root.leaf = false;
            root.add(0, lower.key(), lower.value());
            root.add(1, sibling.key(), sibling.value());
        }
    }

    public boolean isEmpty(byte[] group) {
        return root(group).size() == 0;
    }

    /** Spares the next use of a group its read of the store. The caller must know that the group has no rows. */
    public void knowEmpty(byte[] group) {
        pages.getUnstored(group);
    }

    public void remove(byte[] group, byte[] key) {
        remove(group, root(group), key, 0);
    }

    public void removeAll(byte[] group, byte[] prefix) {
        scan(group, prefix).forEachRemaining(row -> remove(group, row.key()));
    }

    public Iterator<Row> scan(byte[] group, byte[] prefix) {
        return scan(group, prefix, prefix);
    }

    /** The rows whose keys have the prefix, from the key {@code from} on. */
    public Iterator<Row> scan(byte[] group, byte[] prefix, byte[] from) {
        return batches(from, Row::key, start -> {
            List<Row> batch = new ArrayList<>();
            collect(group, root(group), prefix, start, batch, 0);
            return batch;
        });
    }

    /** The groups whose keys have the prefix, from {@code from} on. No group's key goes on with sixteen 0xFF bytes. */
    public Iterator<byte[]> groups(byte[] prefix, byte[] from) {
        byte[] end = Arrays.copyOf(prefix, prefix.length + 16);
        Arrays.fill(end, prefix.length, end.length, (byte) 0xFF);
        return batches(
                from,
                key -> key,
                start -> Arrays.compareUnsigned(start, end) > 0 ? List.of() : pages.keys(start, end, BATCH));
    }

    /** The lowest key above this one. */
    public static byte[] after(byte[] key) {
        return Arrays.copyOf(key, key.length + 1);
    }

    public int changedPages() {
        return pages.changedPages();
    }

    /** How many records have reached the store. While it stays the same, {@link #rollback} undoes everything. */
    public long writes() {
        return pages.writes();
    }

    /** By how much the commits so far have changed the store's {@link Checksum}. */
    public long checksumChange() {
        return pages.checksumChange();
    }

    /** Whether a stored record is a page of a group in this space. */
    public static boolean isIn(Space space, byte[] recordKey) {
        byte[] group = recordKey[0] == Space.FURTHER_PAGES.group()[0] ? new Decoder(recordKey, 1).bytes() : recordKey;
        return group[0] == space.group()[0];
    }

    public void commit() {
        pages.commit();
    }

    public void rollback() {
        pages.rollback();
    }

    /** Every operation starts here, which is the one moment at which no page is in use. */
    private Page root(byte[] group) {
        pages.trim();
        return pages.get(group);
    }

    /** Returns the row that points at the page's new sibling, if it had to be split. */
    private @Nullable Row insert(Page root, Page page, byte[] key, byte[] value, int depth) {
        int index;
        if (page.leaf) {
            index = page.search(key);
            if (index < 0) {
                index = -index - 1;
                page.add(index, key, value);
            } else if (page.hasValue(index, value)) {
                return null;
            } else {
                page.set(index, key, value);
            }
        } else {
            index = page.childFor(key);
            Row sibling = insert(root, child(root.key, page, index, depth), key, value, depth + 1);
            if (sibling == null) {
                return null;
            }
            page.add(++index, sibling.key(), sibling.value());
        }
        pages.change(page);
        return page.isOverfull(page == root) ? splitOff(root, page, page.splitPoint(index)) : null;
    }

    private Row splitOff(Page root, Page page, int from) {
        pages.change(root);
        byte[] number = new Encoder(5).number(++root.lastPageNumber).done();
        Page fresh = pages.getUnstored(pageKey(root.key, number));
        page.moveRows(from, fresh);
        pages.change(fresh);
        return new Row(fresh.key(0), number);
    }

    /** Returns true if that left the page empty. */
    @CanIgnoreReturnValue
    private boolean remove(byte[] group, Page page, byte[] key, int depth) {
        int index = page.leaf ? page.search(key) : page.childFor(key);
        if (index < 0 || (!page.leaf && !remove(group, child(group, page, index, depth), key, depth + 1))) {
            return false;
        }
        page.remove(index);
        pages.change(page);
        page.leaf |= page.size() == 0;
        return page.size() == 0;
    }

    /** Returns true if the next page may hold more for this batch. */
    @CanIgnoreReturnValue
    private boolean collect(byte[] group, Page page, byte[] prefix, byte[] from, List<Row> batch, int depth) {
        int first = page.leaf ? page.search(from) : page.childFor(from);
        for (int i = first < 0 ? -first - 1 : first; i < page.size(); i++) {
            if (!page.leaf) {
                if (!collect(group, child(group, page, i, depth), prefix, from, batch, depth + 1)) {
                    return false;
                }
            } else if (batch.size() < BATCH && page.keyStartsWith(i, prefix)) {
                batch.add(new Row(page.key(i), page.value(i)));
            } else {
                return false;
            }
        }
        return true;
    }

    private Page child(byte[] group, Page parent, int index, int depth) {
        Page child = pages.get(pageKey(group, parent.value(index)));
        if (child.size() == 0 || depth > MAX_HEIGHT) {
            throw Decoder.damaged("a page that it points to is missing");
        }
        return child;
    }

    private static byte[] pageKey(byte[] group, byte[] number) {
        return Space.FURTHER_PAGES
                .key(1 + group.length + number.length)
                .bytes(group)
                .raw(number, 0, number.length)
                .done();
    }

    private static <T> Iterator<T> batches(byte[] from, Function<T, byte[]> keyOf, Function<byte[], List<T>> fetch) {
        return new AbstractIterator<>() {
            private List<T> batch = fetch.apply(from);
            private int next;

            @Override
            protected @Nullable T computeNext() {
                if (next == BATCH) {
                    batch = fetch.apply(after(keyOf.apply(batch.get(BATCH - 1))));
                    next = 0;
                }
                return next < batch.size() ? batch.get(next++) : endOfData();
            }
        };
    }
}
