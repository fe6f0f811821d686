package dev.topple.http;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.topple.api.Tree;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the trees that people are looking at, so that opening a branch does not walk the whole again. Small ones share
 * a fixed room. The one large tree stays in the room of the large read that built it, until the next such read.
 */
final class TreeCache {
    private static final int BYTES_PER_ENTRY = 1000;

    private final Cache<List<Object>, Tree> small;
    private final Cache<List<Object>, Tree> large = builder().maximumSize(1).build();

    TreeCache(long smallBytes) {
        small = builder()
                .maximumWeight(smallBytes)
                .<List<Object>, Tree>weigher((key, tree) -> (int) tree.bytes() + BYTES_PER_ENTRY)
                .build();
    }

    private static CacheBuilder<Object, Object> builder() {
        return CacheBuilder.newBuilder()
                .concurrencyLevel(1)
                .expireAfterAccess(Duration.ofMinutes(5))
                .softValues();
    }

    @Nullable
    Tree get(List<Object> key) {
        Tree tree = small.getIfPresent(key);
        return tree != null ? tree : large.getIfPresent(key);
    }

    void put(List<Object> key, Tree tree) {
        (tree.bytes() > ReadBudget.SMALL_BYTES ? large : small).put(key, tree);
    }

    void dropLarge() {
        large.invalidateAll();
    }
}
