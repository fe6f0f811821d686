package dev.topple.cli;

import com.google.common.collect.AbstractIterator;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cuts a long series into pieces that each fit a request. */
final class Batches {
    private static final int MAX_ITEMS = 500;
    private static final int MAX_CHARACTERS = 150_000;

    private Batches() {}

    static <T> Iterator<List<T>> of(Iterator<T> items) {
        return new AbstractIterator<>() {
            @Override
            protected @Nullable List<T> computeNext() {
                List<T> batch = new ArrayList<>();
                for (int size = 0; items.hasNext() && batch.size() < MAX_ITEMS && size < MAX_CHARACTERS; ) {
                    T item = items.next();
                    batch.add(item);
                    size += String.valueOf(item).length();
                }
                return batch.isEmpty() ? endOfData() : batch;
            }
        };
    }
}
