package dev.topple.storage;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One stored record: a node of its group's B-tree. It is searched and changed in its stored form, so that reading and
 * writing it cost little more than a copy.
 *
 * <pre>
 * version (1) | leaf flag | small rewrites in a row | last page number used in the group (4 bytes, on the root) | rows in key order
 * row: key length (2 bytes) | value length (3 bytes) | key | value
 * </pre>
 *
 * In an inner page, a row's key is the lowest that its child may hold, and its value is the child's page number. The
 * first row stands for everything below the second.
 */
final class Page {
    private static final int VERSION = 1;
    private static final int HEADER = 7;
    private static final int ROW_HEADER = 5;
    /** A group stays one record up to this size, which holds a table of thirty columns. */
    private static final int WHOLE_GROUP_BYTES = 7000;
    /** The leaves of a larger group are small, because each new child of a parent rewrites one. */
    private static final int LEAF_BYTES = 1400;

    /** A group that has been rewritten this often in a row for the sake of a row or two is cut into leaves as well. */
    private static final int HOT = 6;

    private static final int FEW_ROWS = 2;

    final byte[] key;
    boolean leaf = true;

    boolean dirty;
    int lastPageNumber;
    private byte[] data;

    /** The record as the store has it, which changes to this page leave alone. Null if the store has none. */
    byte @Nullable [] stored;
    /** True while the store has the same array. */
    private boolean shared;
    /** Where each row starts, and then where the last one ends. */
    private int[] offsets = {HEADER};

    private int size;
    private int smallRewrites;
    private int changedRows;

    Page(byte[] key) {
        this.key = key;
        this.data = new byte[HEADER];
    }

    static Page decode(byte[] key, byte[] record) {
        Decoder in = new Decoder(record);
        in.version(VERSION);
        Page page = new Page(key);
        page.stored = record;
        page.leaf = in.flag();
        page.smallRewrites = in.octet();
        page.lastPageNumber = (int) in.fixed(Integer.BYTES);
        page.data = record;
        page.shared = true;
        page.offsets = new int[record.length / 32 + 4];
        int end = HEADER;
        for (; end + ROW_HEADER <= record.length; end += ROW_HEADER + page.keyLength(end) + page.valueLength(end)) {
            page.reserveRow();
            page.offsets[page.size++] = end;
        }
        if (end != record.length || page.size == 0) {
            throw Decoder.damaged("a page does not end with a row");
        }
        page.offsets[page.size] = end;
        return page;
    }

    byte[] encode() {
        smallRewrites = changedRows <= FEW_ROWS ? Math.min(HOT, smallRewrites + 1) : 0;
        changedRows = 0;
        data = Arrays.copyOf(data, bytes());
        ByteBuffer.wrap(data)
                .put((byte) VERSION)
                .put((byte) (leaf ? 1 : 0))
                .put((byte) smallRewrites)
                .putInt(lastPageNumber);
        shared = true;
        return data;
    }

    int size() {
        return size;
    }

    int bytes() {
        return offsets[size];
    }

    byte[] key(int index) {
        int start = offsets[index] + ROW_HEADER;
        return Arrays.copyOfRange(data, start, start + keyLength(offsets[index]));
    }

    byte[] value(int index) {
        return Arrays.copyOfRange(data, valueStart(index), offsets[index + 1]);
    }

    boolean hasValue(int index, byte[] value) {
        return Arrays.equals(data, valueStart(index), offsets[index + 1], value, 0, value.length);
    }

    boolean keyStartsWith(int index, byte[] prefix) {
        int start = offsets[index] + ROW_HEADER;
        return keyLength(offsets[index]) >= prefix.length
                && Arrays.equals(data, start, start + prefix.length, prefix, 0, prefix.length);
    }

    /** The index of the key, or {@code -(insertion point) - 1}. */
    int search(byte[] rowKey) {
        int low = leaf ? 0 : 1;
        int high = size - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            int order = compare(offsets[middle], rowKey);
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

    /** Keys mostly differ within a few bytes, where a plain loop is quicker than {@link Arrays#compareUnsigned}. */
    private int compare(int offset, byte[] rowKey) {
        int length = keyLength(offset);
        for (int i = 0, common = Math.min(length, rowKey.length); i < common; i++) {
            int order = (data[offset + ROW_HEADER + i] & 0xFF) - (rowKey[i] & 0xFF);
            if (order != 0) {
                return order;
            }
        }
        return length - rowKey.length;
    }

    /** In an inner page, the row whose child would hold the key. */
    int childFor(byte[] rowKey) {
        int index = search(rowKey);
        return index >= 0 ? index : -index - 2;
    }

    void add(int index, byte[] rowKey, byte[] value) {
        reserveRow();
        System.arraycopy(offsets, index, offsets, index + 1, ++size - index);
        set(index, rowKey, value);
    }

    void set(int index, byte[] rowKey, byte[] value) {

        resize(index, ROW_HEADER + rowKey.length + value.length);
        ByteBuffer.wrap(data, offsets[index], offsets[index + 1] - offsets[index])
                .putShort((short) rowKey.length)
                .put((byte) (value.length >>> 16))
                .putShort((short) value.length)
                .put(rowKey)
                .put(value);
    }

    void remove(int index) {
        resize(index, 0);
        System.arraycopy(offsets, index + 1, offsets, index, size-- - index);
    }

    boolean isOverfull(boolean root) {
        return bytes() > ((root && smallRewrites < HOT) || !leaf ? WHOLE_GROUP_BYTES : LEAF_BYTES)
                && size >= (leaf ? 2 : 4);
    }

    /** Where to cut: in the middle, or before a row that was appended, so that rows in order leave full pages. */
    int splitPoint(int changed) {
        if (changed == size - 1) {
            return changed;
        }
        int index = 1;
        while (index < size - 1 && offsets[index + 1] <= bytes() / 2) {
            index++;
        }
        return index;
    }

    void moveRows(int from, Page empty) {
        empty.leaf = leaf;
        for (int index = from; index < size; index++) {
            empty.add(empty.size, key(index), value(index));
        }
        size = from;
    }

    private void resize(int index, int length) {
        changedRows++;
        int end = offsets[index + 1];
        int growth = offsets[index] + length - end;
        int used = bytes();
        if (shared || used + growth > data.length) {
            data = Arrays.copyOf(data, used + Math.max(0, growth) + (shared ? 128 : Math.max(1024, used)));
            shared = false;
        }
        if (growth != 0) {
            System.arraycopy(data, end, data, end + growth, used - end);
            for (int i = index + 1; i <= size; i++) {
                offsets[i] += growth;
            }
        }
        // The cache weighs a page by its rows, so one that has shrunk must give its room back.
        if (data.length > 4 * bytes() + WHOLE_GROUP_BYTES) {
            data = Arrays.copyOf(data, bytes());
        }
    }

    private void reserveRow() {
        if (size + 2 > offsets.length) {
            offsets = Arrays.copyOf(offsets, 2 * size + 16);
        }
    }

    private int valueStart(int index) {
        return offsets[index] + ROW_HEADER + keyLength(offsets[index]);
    }

    private int keyLength(int offset) {
        return (data[offset] & 0xFF) << 8 | (data[offset + 1] & 0xFF);
    }

    private int valueLength(int offset) {
        return (data[offset + 2] & 0xFF) << 16 | (data[offset + 3] & 0xFF) << 8 | (data[offset + 4] & 0xFF);
    }
}
