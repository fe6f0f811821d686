package dev.topple.fuzz;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import java.util.List;
import java.util.SplittableRandom;

/** Where a generator gets its decisions from: a seed in a build, and Jazzer's bytes in a search. */
interface Choices {
    /** A number from 0 up to, and not including, the bound. */
    int below(int bound);

    default <E> E oneOf(List<E> options) {
        return options.get(below(options.size()));
    }

    default boolean oneIn(int times) {
        return below(times) == times - 1;
    }

    static Choices of(FuzzedDataProvider data) {
        return bound -> data.consumeInt(0, bound - 1);
    }

    static Choices seeded(long seed) {
        return new SplittableRandom(seed)::nextInt;
    }
}
