package dev.topple.http;

import dev.topple.api.Hop;
import dev.topple.api.Outline;
import dev.topple.api.Tree;
import dev.topple.api.Window;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Builds, keeps and shows trees for one request, within its {@link Turn}. */
record Trees(TreeCache cache, Turn turn) {
    /** The key must differ whenever the tree does. */
    @Nullable
    Tree get(List<Object> key) {
        turn.needLittle();
        return cache.get(key);
    }

    Tree build(Iterator<Hop> childrenFirst) {
        return new Tree(childrenFirst, turn.tally());
    }

    /** Several requests may show parts of one large tree at once, so each part gets only a fraction of the room. */
    Outline show(Tree tree, Window window) {
        return tree.outline(window, turn.limit() / 32);
    }

    /** For work that may hold a whole cascade in memory. */
    <T> T inTurn(Supplier<T> walk) {
        turn.needAll();
        return walk.get();
    }

    static Window window(Call call) {
        return new Window(
                call.text("parent"),
                call.text("childType"),
                call.number("offset", 0, 0, Integer.MAX_VALUE),
                call.number("limit", Window.OVERVIEW.limit(), 1, Tree.MAX_SHOWN),
                call.number("depth", Window.OVERVIEW.depth(), 1, Window.MAX_DEPTH),
                call.flag("flat", false));
    }
}
