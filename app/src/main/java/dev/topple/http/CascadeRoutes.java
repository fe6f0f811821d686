package dev.topple.http;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.topple.api.Address;
import dev.topple.api.CascadeView;
import dev.topple.api.Hop;
import dev.topple.api.Outline;
import dev.topple.api.Page;
import dev.topple.api.Tree;
import dev.topple.api.Window;
import dev.topple.history.Cascade;
import dev.topple.model.entity.Guid;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists past and held cascades, and shows what each took. */
final class CascadeRoutes {
    private CascadeRoutes() {}

    static void register(Routes routes) {
        routes.answer(Recent.class);
        routes.answer(OneCascade.class);
        routes.answer(Members.class);
        routes.get(Address.V1 + "/cascades", call -> list(call, false));
        routes.get(Address.V1 + "/held", call -> list(call, true));
        routes.get(Address.V1 + "/cascades/{id}", CascadeRoutes::locate);
        routes.get(
                Address.V1 + "/cascades/{id}/tree",
                call -> call.estates()
                        .one(new Members(call.id(), Trees.window(call)), "cascade " + call.id())
                        .value());
    }

    /** The one that the path names. */
    static CascadeView locate(Call call) {
        return call.estates()
                .one(new OneCascade(call.id()), "cascade " + call.id())
                .value();
    }

    private static Page<CascadeView> list(Call call, boolean held) {
        String cursor = call.text("cursor");
        int limit = call.limit();
        List<CascadeView> found =
                call.estates().all(new Recent(held, cursor == null ? null : Call.guid(cursor), limit + 1)).stream()
                        .flatMap(each -> each.value().stream())
                        .sorted(Comparator.comparing(CascadeView::id).reversed())
                        .toList();
        return found.size() > limit
                ? new Page<>(found.subList(0, limit), found.get(limit).id())
                : new Page<>(found, null);
    }

    record Recent(boolean held, @Nullable Guid from, int limit) implements Question<List<CascadeView>> {
        @Override
        public List<CascadeView> answer(Snapshot estate) {
            Call.checkPage(limit);
            LongConsumer tally = estate.backend().trees().turn().tally();
            Stream<Cascade> newestFirst = held
                    ? Lists.reverse(estate.log().held()).stream()
                            .filter(cascade -> from == null || cascade.id().compareTo(from) <= 0)
                    : Streams.stream(estate.log().newestFirst(from));
            return newestFirst
                    .limit(limit)
                    .peek(cascade -> tally.accept(Turn.entryBytes(cascade.root().qualifiedName())))
                    .map(cascade -> CascadeView.of(estate.name(), cascade))
                    .toList();
        }
    }

    record OneCascade(Guid id) implements Question<CascadeView> {
        @Override
        public @Nullable CascadeView answer(Snapshot estate) {
            Cascade cascade = estate.log().get(id);
            return cascade == null ? null : CascadeView.of(estate.name(), cascade);
        }
    }

    record Members(Guid id, Window window) implements Question<Outline> {
        @Override
        public @Nullable Outline answer(Snapshot estate) {
            Cascade cascade = estate.log().get(id);
            if (cascade == null) {
                return null;
            }
            Trees trees = estate.backend().trees();
            List<Object> key = List.of(estate.name(), id, cascade.size());
            Tree tree = trees.get(key);
            if (tree == null) {
                tree = trees.build(
                        Iterators.transform(Iterators.limit(estate.log().members(id, 0), cascade.size()), Hop::of));
                trees.cache().put(key, tree);
            }
            return trees.show(tree, window);
        }
    }
}
