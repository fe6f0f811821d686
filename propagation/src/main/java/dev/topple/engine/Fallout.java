package dev.topple.engine;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import dev.topple.graph.Link;
import dev.topple.graph.Node;
import dev.topple.graph.Tombstone;
import dev.topple.model.entity.Guid;
import dev.topple.model.type.End;
import dev.topple.model.type.EntityType;
import dev.topple.model.type.Role;
import dev.topple.order.Moment;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** The deletes that follow from an update. They are judged at the end of the message, when all its links are in place. */
final class Fallout {
    private final Transaction tx;
    private final Map<Guid, List<Link>> lost = new LinkedHashMap<>();
    /** Managed entities, each with the last delete that took something it would have been kept by. */
    private final Map<Guid, Tombstone> unkept = new LinkedHashMap<>();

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
        } else if (deletion.cascade()
                && type != null
                && type.lifecycle().keptBy().contains(end.role())) {
            unkept.merge(node.guid(), deletion, Fallout::later);
        }
    }

    /** A delete that came first would have taken this entity. */
    void doomed(Node node, Tombstone deletion) {
        doomed.merge(node.guid(), deletion, Fallout::later);
    }

    /** An alias has no place to move to. */
    void stranded(Node alias, Moment moment) {
        stranded.put(alias.guid(), moment);
    }

    void delete() {
        tx.events.settle();
        Map<DeleteRequest, List<Guid>> requests = new LinkedHashMap<>();
        BiConsumer<Guid, DeleteRequest> add = (guid, request) ->
                requests.computeIfAbsent(request, unused -> new ArrayList<>()).add(guid);
        unkept.forEach((guid, deletion) -> {
            if (hasNoLink(guid, keptBy(guid))) {
                doomed.putIfAbsent(guid, deletion);
            }
        });
        doomed.forEach((guid, deletion) -> add.accept(
                guid,
                new DeleteRequest(List.of(), deletion.cascade(), deletion.mode(), tx.moment.asOf(deletion), null)));
        stranded.forEach((guid, moment) -> add.accept(guid, ownRequest(moment)));
        lost.forEach((guid, links) -> {
            if (!doomed.containsKey(guid)
                    && (lostLast(guid, links, owners(guid)) || lostLast(guid, links, keptBy(guid)))) {
                add.accept(guid, ownRequest(tx.moment));
            }
        });
        int left = requests.size();
        for (Map.Entry<DeleteRequest, List<Guid>> request : requests.entrySet()) {
            tx.cascader.run(request.getKey().from(tx.cascader.live(request.getValue())), --left == 0);
        }
    }

    private DeleteRequest ownRequest(Moment moment) {
        return new DeleteRequest(List.of(), true, tx.engine.settings().deleteMode(), moment, null);
    }

    private boolean lostLast(Guid guid, List<Link> links, List<Role> roles) {
        return links.stream().anyMatch(link -> roles.contains(link.role())) && hasNoLink(guid, roles);
    }

    private boolean hasNoLink(Guid guid, List<Role> roles) {
        return roles.stream()
                .noneMatch(role -> Iterators.any(
                        tx.graph.links(guid, role), link -> !link.other().equals(guid)));
    }

    private List<Role> owners(Guid guid) {
        return typeOf(guid)
                .map(type -> Lists.transform(type.endsWith(End.Trait.OWNED), End::role))
                .orElse(List.of());
    }

    private List<Role> keptBy(Guid guid) {
        return typeOf(guid).map(type -> type.lifecycle().keptBy()).orElse(List.of());
    }

    private Optional<EntityType> typeOf(Guid guid) {
        return Optional.ofNullable(tx.graph.node(guid)).map(node -> tx.model.find(node.typeName()));
    }

    private static Tombstone later(Tombstone one, Tombstone other) {
        return other.stamp().time() > one.stamp().time() ? other : one;
    }
}
