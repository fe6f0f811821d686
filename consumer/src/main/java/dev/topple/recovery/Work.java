package dev.topple.recovery;

import java.util.Iterator;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** A long job that is done in slices, with a commit between them. */
interface Work extends AutoCloseable {
    /** Goes on for as long as {@code mayGoOn} says. Returns true once the job is done. */
    boolean proceed(BooleanSupplier mayGoOn);

    @Override
    default void close() {}

    static <T> Work forEach(Iterator<T> items, Consumer<T> action) {
        return mayGoOn -> {
            while (items.hasNext() && mayGoOn.getAsBoolean()) {
                action.accept(items.next());
            }
            return !items.hasNext();
        };
    }
}
