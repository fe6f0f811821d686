package dev.topple.http;

import com.google.common.primitives.Ints;

/**
 * The part of the heap that reads may use, however many are asked for. The rest belongs to the stream thread.
 *
 * <p>One large read runs at a time, in a quarter of the heap. Small reads run beside it, one for each 256 MiB of heap,
 * and so do reads of the dead-letter topic. A request takes its place through a {@link Turn}.
 */
final class ReadBudget {
    /** What a small read may hold, besides the pages that it caches. */
    static final long SMALL_BYTES = 4 << 20;

    /** A request holds next to nothing while it waits, but a long queue would be a slow refusal. */
    private static final int MAY_WAIT_FOR_LARGE = 16;

    private static final int MAY_WAIT_FOR_SMALL = 100;

    final long largeBytes;
    final Lane small;
    final Lane topic;
    final Lane large;
    final TreeCache trees;

    ReadBudget(long heapBytes) {
        largeBytes = heapBytes / 4;
        int atOnce = Ints.constrainToRange(Ints.saturatedCast(heapBytes >> 28), 2, 32);
        small = new Lane("reads", atOnce, MAY_WAIT_FOR_SMALL);
        topic = new Lane("reads of dead letters", atOnce, MAY_WAIT_FOR_SMALL);
        large = new Lane("large reads, such as plans of big deletes,", 1, MAY_WAIT_FOR_LARGE);
        trees = new TreeCache(heapBytes / 64);
    }
}
