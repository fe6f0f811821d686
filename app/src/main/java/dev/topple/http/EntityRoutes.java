package dev.topple.http;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import dev.topple.api.Address;
import dev.topple.api.ApiException;
import dev.topple.api.CascadeView;
import dev.topple.api.EntityView;
import dev.topple.api.History;
import dev.topple.api.Hop;
import dev.topple.api.Page;
import dev.topple.graph.Grave;
import dev.topple.graph.Node;
import dev.topple.history.Cascade;
import dev.topple.history.CascadeLog;
import dev.topple.history.Member;
import dev.topple.model.entity.Guid;
import dev.topple.model.hook.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Finds live entities, and says why others are gone. */
final class EntityRoutes {
    private EntityRoutes() {}

    static void register(Routes routes) {
        routes.answer(Search.class);
        routes.answer(Locate.class);
        routes.answer(Past.class);
        routes.get(Address.V1 + "/entities", EntityRoutes::search);
        routes.get(
                Address.V1 + "/history",
                call -> history(
                                call,
                                Call.required(call.text("type"), "type"),
                                Call.required(call.text("name"), "name"),
                                call.limit())
                        .value());
    }

    static EntityView locate(Call call, Reference target) {
        return call.estates().one(new Locate(target), describe(target)).value();
    }

    static String describe(Reference target) {
        return target.guid() != null
                ? "live entity " + target.guid()
                : "live " + target.typeName() + " "
                        + target.uniqueAttributes().values().stream()
                                .map(String::valueOf)
                                .collect(joining(" "));
    }

    static Estates.Found<History> history(Call call, String type, String name, int limit) {
        return call.estates().one(new Past(call.type(type).family(), name, limit), "record of " + type + " " + name);
    }

    /** One estate after another. The cursor is the estate and the guid of the next entity. */
    private static Page<EntityView> search(Call call) {
        String type = call.text("type");
        List<String> types = type == null
                ? List.copyOf(
                        call.backend().settings().rules().model().entityTypes().keySet())
                : call.type(type).family();
        String prefix = requireNonNullElse(call.text("prefix"), "");
        Estates estates = call.estates();
        List<String> cursor = Splitter.on(':')
                .splitToList(
                        requireNonNullElse(call.text("cursor"), estates.names().get(0)));
        int first = estates.names().indexOf(cursor.get(0));
        if (first < 0) {
            throw Call.invalid("the cursor is not from this list.");
        }
        Guid from = cursor.size() > 1 ? Call.guid(cursor.get(1)) : null;
        List<EntityView> found = new ArrayList<>();
        for (String estate : Iterables.skip(estates.names(), first)) {
            found.addAll(estates.only(estate)
                    .one(new Search(types, prefix, from, call.limit() + 1 - found.size()), "names")
                    .value());
            if (found.size() > call.limit()) {
                EntityView next = found.remove(call.limit());
                return new Page<>(found, next.estate() + ":" + next.guid());
            }
            from = null;
        }
        return new Page<>(found, null);
    }

    record Search(
            List<String> types, String prefix, @Nullable Guid from, int limit) implements Question<List<EntityView>> {
        @Override
        public List<EntityView> answer(Snapshot estate) {
            Call.checkPage(limit);
            LongConsumer tally = estate.backend().trees().turn().tally();
            Node start = from == null ? null : estate.state().graph().node(from);
            if (from != null && (start == null || !start.name().startsWith(prefix))) {
                throw new ApiException(
                        ApiException.CONFLICT,
                        "Cannot go on from the cursor: its entity was purged or renamed. Start the search again.");
            }
            return Streams.stream(estate.state()
                            .named(
                                    ImmutableSet.copyOf(types).asList(),
                                    prefix,
                                    start == null ? prefix : start.name(),
                                    guid -> true))
                    .dropWhile(node ->
                            start != null && !start.deleted() && !node.guid().equals(from))
                    .limit(limit)
                    .peek(node -> tally.accept(Turn.entryBytes(node.name())))
                    .map(node -> EntityView.of(estate.name(), node))
                    .toList();
        }
    }

    record Locate(Reference target) implements Question<EntityView> {
        @Override
        public @Nullable EntityView answer(Snapshot estate) {
            Node node = estate.engine().find(target);
            return node == null ? null : EntityView.of(estate.name(), node);
        }
    }

    record Past(List<String> types, String name, int limit) implements Question<History> {
        @Override
        public @Nullable History answer(Snapshot estate) {
            Call.checkPage(limit);
            LongConsumer tally = estate.backend().trees().turn().tally();
            CascadeLog log = estate.log();
            List<EntityView> live = new ArrayList<>();
            List<History.Incarnation> deletes = new ArrayList<>();
            for (String type : ImmutableSet.copyOf(types)) {
                Optional.ofNullable(estate.state().live(type, name))
                        .ifPresent(node -> live.add(EntityView.of(estate.name(), node)));
                Grave grave = estate.state().names().get(type, name).lastGrave();
                for (int count = 0; grave != null && count <= limit; count++) {
                    Cascade cascade = log.get(grave.cascade());
                    Member member = log.member(grave);
                    if (cascade == null || member == null) {
                        break;
                    }
                    // The path has an entry for each level, and the cascade is one more.
                    tally.accept((member.depth() + 2L) * Turn.entryBytes(member.name()));
                    deletes.add(new History.Incarnation(
                            CascadeView.of(estate.name(), cascade),
                            log.path(grave).stream().map(Hop::of).toList()));
                    grave = member.previous();
                }
            }
            return live.isEmpty() && deletes.isEmpty()
                    ? null
                    : new History(live, deletes.stream().limit(limit).toList(), deletes.size() > limit);
        }
    }
}
