package dev.topple.storage;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * One stored record: a node of its group's B-tree.
 *
 * <pre>
 * version (1) | leaf flag | last page number used in the group (on the root) | row count | rows
 * row: bytes shared with the key before | rest of the key | value
 * </pre>
 *
 * In an inner page, a row's key is the lowest that its child may hold, and its value is the child's page number. The
 * first row stands for everything below the second.
 */
final class Page {
    private static final int VERSION = 1;
    private static final int TARGET_BYTES = 8192;

    final byte[] key;
    boolean leaf = true;
    boolean stored;
    boolean dirty;
    int lastPageNumber;
    private List<Row> rows = new ArrayList<>();
    private int bytes;

    Page(byte[] key) {
        this.key = key;
    }

    static Page decode(byte[] key, byte[] record) {
        Decoder in = new Decoder(record);
        int version = in.octet();
        if (version != VERSION) {
            throw new StoreException("Cannot read a state record of format " + version + ": this release reads format "
                    + VERSION + ". Run the release that wrote it, or a later one.");
        }
        Page page = new Page(key);
        page.stored = true;
        page.leaf = in.flag();
        page.lastPageNumber = in.count();
        int count = in.length();
        if (count == 0) {
            throw Decoder.damaged("a page is empty");
        }
        page.rows = new ArrayList<>(count + 8);
        byte[] previous = {};
        for (int i = 0; i < count; i++) {
            previous = in.continuing(previous, in.count());
            page.add(i, new Row(previous, in.bytes()));
        }
        return page;
    }

    byte[] encode() {
        Encoder out = new Encoder(bytes + 16)
                .octet(VERSION)
                .flag(leaf)
                .number(lastPageNumber)
                .number(rows.size());
        byte[] previous = {};
        for (Row row : rows) {
            int shared = Math.max(0, Arrays.mismatch(previous, row.key()));
            int rest = row.key().length - shared;
            out.number(shared).number(rest).raw(row.key(), shared, rest).bytes(row.value());
            previous = row.key();
        }
        return out.done();
    }

    int size() {
        return rows.size();
    }

    Row row(int index) {
        return rows.get(index);
    }

    /** The index of the key, or {@code -(insertion point) - 1}. */
    int search(byte[] rowKey) {
        int low = leaf ? 0 : 1;
        int high = rows.size() - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            int order = Arrays.compareUnsigned(rows.get(middle).key(), rowKey);
            if (order == 0) {
                return middle;
            } else if (order < 0) {
                low = middle + 1;
            } else {
                high = middle - 1;
            }
        }
        return -low - 1;
    }

    /** In an inner page, the row whose child would hold the key. */
    int childFor(byte[] rowKey) {
        int index = search(rowKey);
        return index >= 0 ? index : -index - 2;
    }

    void add(int index, Row row) {
        rows.add(index, row);
        bytes += row.size();
    }

    void set(int index, Row row) {
        bytes += row.size() - rows.set(index, row).size();
    }

    void remove(int index) {
        bytes -= rows.remove(index).size();
    }

    boolean isOverfull() {
        return bytes > TARGET_BYTES && rows.size() >= (leaf ? 2 : 4);
    }

    /** Holds one outsize row, and so is not worth its place in a cache. */
    boolean isHeavy() {
        return bytes > 4 * TARGET_BYTES;
    }

    /** Where to cut: in the middle, or before a row that was appended, so that rows in order leave full pages. */
    int splitPoint(int changed) {
        if (changed == rows.size() - 1) {
            return changed;
        }
        int index = 1;
        for (int lower = rows.get(0).size();
                index < rows.size() - 1 && lower + rows.get(index).size() <= bytes / 2;
                index++) {
            lower += rows.get(index).size();
        }
        return index;
    }

    void moveRows(int from, Page empty) {
        empty.leaf = leaf;
        List<Row> moved = rows.subList(from, rows.size());
        moved.forEach(row -> empty.add(empty.size(), row));
        moved.clear();
        bytes -= empty.bytes;
    }
}
