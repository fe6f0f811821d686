package dev.topple.http;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.api.Tree;
import dev.topple.api.Window;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps the trees that people are looking at, so that opening a branch does not walk the whole again. */
final class Trees {
    private static final int MAX_ENTITIES = 500_000;

    private final Cache<List<Object>, Tree> recent = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(MAX_ENTITIES)
            .<List<Object>, Tree>weigher((key, tree) -> tree.size() + 100)
            .expireAfterAccess(Duration.ofMinutes(5))
            .softValues()
            .build();
    private final Semaphore walks = new Semaphore(2, true);

    /** The key must differ whenever the tree does. */
    @Nullable
    Tree get(List<Object> key) {
        return recent.getIfPresent(key);
    }

    @CanIgnoreReturnValue
    Tree keep(List<Object> key, Tree tree) {
        recent.put(key, tree);
        return tree;
    }

    /** Work that may hold a whole cascade in memory takes its turn, since it shares the heap with the stream. */
    <T> T inTurn(Supplier<T> walk) {
        walks.acquireUninterruptibly();
        try {
            return walk.get();
        } finally {
            walks.release();
        }
    }

    static Window window(Call call) {
        return new Window(
                call.text("parent"),
                call.text("childType"),
                call.number("offset", 0, 0, Integer.MAX_VALUE),
                call.number("limit", Window.OVERVIEW.limit(), 1, 10_000),
                call.number("depth", Window.OVERVIEW.depth(), 1, Window.MAX_DEPTH),
                call.flag("flat", false));
    }
}
