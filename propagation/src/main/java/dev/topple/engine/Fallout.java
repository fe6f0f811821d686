package dev.topple.engine;

import com.google.common.collect.Lists;
import dev.topple.graph.Link;
import dev.topple.graph.Node;
import dev.topple.graph.Tombstone;
import dev.topple.model.entity.Guid;
import dev.topple.model.type.End;
import dev.topple.model.type.EntityType;
import dev.topple.model.type.Lifecycle;
import dev.topple.model.type.Role;
import dev.topple.order.Moment;
import dev.topple.rules.Keepers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The deletes that follow from an update. They are judged at the end of the message, when all its links are in place. */
final class Fallout {
    private final Transaction tx;
    private final Map<Guid, List<Link>> lost = new LinkedHashMap<>();
    /** Managed entities, each with the last delete that took something it would have been kept by. */
    private final Map<Guid, Tombstone> unkept = new LinkedHashMap<>();

    /** The same, for the ends that keep an entity only while it has no link on the first ones. */
    private final Map<Guid, Tombstone> otherwiseUnkept = new LinkedHashMap<>();

    private final Map<Guid, Tombstone> doomed = new LinkedHashMap<>();
    private final Map<Guid, Moment> stranded = new LinkedHashMap<>();

    Fallout(Transaction tx) {
        this.tx = tx;
    }

    void lost(Guid guid, Link link) {
        lost.computeIfAbsent(guid, unused -> new ArrayList<>()).add(link);
    }

    /** The links that the message cut from an entity, which a restore should find again. */
    List<Link> lostBy(Guid guid) {
        return lost.getOrDefault(guid, List.of());
    }

    /** A link was not made, because its target has been deleted since. */
    void missed(Node node, End end, String targetType, Tombstone deletion) {
        EntityType type = tx.model.find(node.typeName());
        if (tx.engine.rules().follows(targetType, end.role().opposite(), node.typeName(), deletion.cascade())) {
            doomed(node, deletion);
        } else if (deletion.cascade() && type != null) {
            if (type.lifecycle().keptBy().contains(end.role())) {
                unkept.merge(node.guid(), deletion, Fallout::later);
            } else if (type.lifecycle().otherwiseKeptBy().contains(end.role())) {
                otherwiseUnkept.merge(node.guid(), deletion, Fallout::later);
            }
        }
    }

    /** A delete that came first would have taken this entity. */
    void doomed(Node node, Tombstone deletion) {
        doomed.merge(node.guid(), deletion, Fallout::later);
    }

    /** A rename has ended the entity's name, and it has no place to move to. */
    void stranded(Node node, Moment moment) {
        stranded.put(node.guid(), moment);
    }

    /**
     * Carries out the deletes.
     *
     * @param reported the entities that the message says exist. Only a delete that it is late for may take them.
     */
    void delete(Supplier<Set<Guid>> reported) {
        tx.events.settle();
        unkept.forEach((guid, deletion) -> {
            if (!hasLink(guid, Lifecycle::keptBy)) {
                doomed.putIfAbsent(guid, deletion);
            }
        });
        otherwiseUnkept.forEach((guid, deletion) -> {
            if (!hasLink(guid, Lifecycle::keptBy) && !hasLink(guid, Lifecycle::otherwiseKeptBy)) {
                doomed.putIfAbsent(guid, deletion);
            }
        });
        Map<Guid, Moment> own = new LinkedHashMap<>(stranded);
        lost.forEach((guid, links) -> {
            if (!doomed.containsKey(guid) && lostLast(guid, links)) {
                own.putIfAbsent(guid, tx.moment);
            }
        });
        Set<Guid> exempt = own.isEmpty() ? Set.of() : reported.get();
        own.keySet().removeIf(exempt::contains);

        Map<DeleteRequest, List<Guid>> late = grouped(
                doomed,
                deletion -> new DeleteRequest(
                        List.of(), deletion.cascade(), deletion.mode(), tx.moment.asOf(deletion), null));
        Map<DeleteRequest, List<Guid>> present = grouped(
                own,
                moment ->
                        new DeleteRequest(List.of(), true, tx.engine.settings().deleteMode(), moment, null));
        run(late, Set.of(), present.isEmpty());
        run(present, exempt, true);
    }

    /** Entities that go on the same terms go in one cascade. */
    private static <T> Map<DeleteRequest, List<Guid>> grouped(Map<Guid, T> roots, Function<T, DeleteRequest> terms) {
        Map<DeleteRequest, List<Guid>> requests = new LinkedHashMap<>();
        roots.forEach((guid, cause) -> requests.computeIfAbsent(terms.apply(cause), unused -> new ArrayList<>())
                .add(guid));
        return requests;
    }

    private void run(Map<DeleteRequest, List<Guid>> requests, Set<Guid> exempt, boolean last) {
        int left = requests.size();
        for (Map.Entry<DeleteRequest, List<Guid>> request : requests.entrySet()) {
            tx.cascader.run(request.getKey().from(tx.cascader.live(request.getValue())), exempt, --left == 0 && last);
        }
    }

    /** Whether these were the entity's last links to an owner, or its last on the ends in {@code keptBy}. */
    private boolean lostLast(Guid guid, List<Link> links) {
        EntityType type = typeOf(guid);
        if (type == null) {
            return false;
        }
        return lostLast(guid, links, Lists.transform(type.endsWith(End.Trait.OWNED), End::role))
                || lostLast(guid, links, type.lifecycle().keptBy());
    }

    private boolean lostLast(Guid guid, List<Link> links, List<Role> roles) {
        return links.stream().anyMatch(link -> roles.contains(link.role())) && !Keepers.hasLink(tx.graph, guid, roles);
    }

    private boolean hasLink(Guid guid, Function<Lifecycle, List<Role>> roles) {
        EntityType type = typeOf(guid);
        return type != null && Keepers.hasLink(tx.graph, guid, roles.apply(type.lifecycle()));
    }

    private @Nullable EntityType typeOf(Guid guid) {
        Node node = tx.graph.node(guid);
        return node == null ? null : tx.model.find(node.typeName());
    }

    private static Tombstone later(Tombstone one, Tombstone other) {
        return other.stamp().time() > one.stamp().time() ? other : one;
    }
}
