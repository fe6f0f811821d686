package dev.topple.engine;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Streams;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.graph.Body;
import dev.topple.graph.Link;
import dev.topple.graph.NameEntry;
import dev.topple.graph.NameIndex;
import dev.topple.graph.Node;
import dev.topple.graph.QualifiedName;
import dev.topple.graph.Stamp;
import dev.topple.graph.Tombstone;
import dev.topple.model.entity.Guid;
import dev.topple.model.type.End;
import dev.topple.model.type.EntityType;
import dev.topple.order.Moment;
import dev.topple.order.Tombstones;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives entities new names, free or taken. Their aliases follow at the end of the message. */
final class Renamer {
    private final Transaction tx;
    private final List<AliasRenamer.Rename> renames = new ArrayList<>();

    Renamer(Transaction tx) {
        this.tx = tx;
    }

    boolean hasRenamed() {
        return !renames.isEmpty();
    }

    /**
     * Whether the new name is held by an entity that stands beside this one: they have one owner, or one message listed
     * their aliases under one owner. These are two objects, so the rename cannot be true. The metastore's hook sends such
     * a one for "drop a, and retype b".
     */
    boolean isOntoSibling(Node node, String newName) {
        EntityType type = tx.model.find(node.typeName());
        Node holder = tx.state.live(node.typeName(), newName);
        if (type == null
                || holder == null
                || type.endsWith(End.Trait.OWNED).isEmpty()
                || haveSameOwnName(node, holder)) {
            return false;
        }
        return !Collections.disjoint(owners(node), owners(holder))
                || !Collections.disjoint(aliasListings(node), aliasListings(holder));
    }

    /**
     * Leaves a rename onto a sibling undone. The old name is gone all the same, and the owner's next list will say so.
     * A shell with no owner is on no list, so it is deleted now.
     */
    void ignore(Node node) {
        tx.ignoredRenames++;
        if (node.shell() && owners(node).isEmpty()) {
            tx.fallout.stranded(node, tx.moment);
        }
    }

    /** Merging two twin tables puts {@code d.t.a} beside {@code d.u.a}, and those are still twins. */
    private boolean haveSameOwnName(Node one, Node other) {
        String name = Attributes.text(tx.graph.body(one.guid()).attributes(), "name");
        String otherName = Attributes.text(tx.graph.body(other.guid()).attributes(), "name");
        return (name != null && otherName != null)
                ? name.equals(otherName)
                : lastSegment(one).equals(lastSegment(other));
    }

    private static String lastSegment(Node node) {
        String stem = QualifiedName.of(node.name()).stem();
        return stem.substring(stem.lastIndexOf('.') + 1);
    }

    private Set<Guid> owners(Node node) {
        return links(node, End.Trait.OWNED).map(Link::other).collect(toSet());
    }

    /**
     * The owners of the entity's aliases, each with the message that last listed the alias there. An alias may outlast a
     * true rename, so only one message from before the rename shows that two of them existed together.
     */
    private Set<Map.Entry<Guid, Stamp>> aliasListings(Node node) {
        return links(node, End.Trait.PROPAGATES_RENAME)
                .flatMap(alias -> links(tx.graph.existing(alias.other()), End.Trait.OWNED))
                .filter(link -> !tx.moment.isLateFor(link.stamp()))
                .map(link -> Map.entry(link.other(), link.stamp()))
                .collect(toSet());
    }

    private Stream<Link> links(Node node, End.Trait trait) {
        EntityType type = tx.model.find(node.typeName());
        return type == null
                ? Stream.empty()
                : type.endsWith(trait).stream().flatMap(end -> Streams.stream(tx.graph.links(node.guid(), end.role())));
    }

    /** A rename that the message asks for. */
    Node rename(Node node, String newName, Map<String, @Nullable Object> sent, Moment moment) {
        Map<String, Object> before = tx.graph.body(node.guid()).attributes();
        Set<Guid> neighbours =
                Streams.stream(tx.graph.links(node.guid())).map(Link::other).collect(toSet());
        Node renamed = move(node, newName, sent, moment);
        renames.add(new AliasRenamer.Rename(renamed.guid(), node.name(), before, moment, neighbours, false));
        return renamed;
    }

    /** Notes that a link followed its target through a rename, which the linking entity has yet to hear of. */
    void followed(Node target, String formerName, Node linking, Tombstone rename) {
        renames.add(new AliasRenamer.Rename(
                target.guid(), formerName, Map.of(), tx.moment.asOf(rename), Set.of(linking.guid()), true));
    }

    void renameAliases() {
        renames.forEach(rename -> new AliasRenamer(tx, rename).run());
    }

    /** Writes the entity and its links under the new name. Links that are newer than the rename stay with the old one. */
    @CanIgnoreReturnValue
    Node move(Node node, String newName, Map<String, @Nullable Object> sent, Moment moment) {
        new SupertypeShells(tx).mergeInto(node.typeName(), node.name());
        NameIndex names = tx.state.names();
        names.put(
                node.typeName(),
                node.name(),
                tx.tombstones.leave(
                        names.get(node.typeName(), node.name()).freed(),
                        moment,
                        Tombstone.ofRename(moment.stamp(), newName)));
        Supplier<Node> shell = Suppliers.memoize(() -> tx.entities.createShell(node.typeName(), node.name()));
        for (Link link : ImmutableList.copyOf(tx.graph.links(node.guid()))) {
            if (moment.isLateFor(link.stamp())) {
                tx.graph.move(node.guid(), link, shell.get().guid());
            } else {
                tx.graph.connect(node.guid(), link.role(), link.other(), moment.stamp());
            }
        }

        NameEntry entry = names.get(node.typeName(), newName);
        Node holder = entry.holder() == null ? null : tx.graph.existing(entry.holder());
        Tombstone newer = entry.tombstone() == null
                ? null
                : entry.tombstone().earliest(tombstone -> moment.isLateFor(tombstone.stamp()));
        names.put(
                node.typeName(),
                newName,
                (newer == null ? Tombstones.written(entry, moment) : entry).heldBy(node.guid()));
        boolean holderWins = holder != null && moment.isLateFor(holder.stamp());
        Node renamed = node.changed(
                newName,
                node.shell() && (holder == null || holder.shell()),
                holder != null && holderWins ? holder.stamp() : moment.stamp());
        tx.entities.save(node, renamed, mergedBody(node, holder, sent, holderWins));
        if (holder != null) {
            absorb(renamed, holder, moment);
        }
        if (newer != null && newer.renamedTo() == null) {
            tx.fallout.doomed(renamed, newer);
        }
        return renamed;
    }

    /** Attributes are laid over each other in the order in which they were written. */
    private Body mergedBody(Node node, @Nullable Node holder, Map<String, @Nullable Object> sent, boolean holderWins) {
        EntityType type = tx.model.find(node.typeName());
        Body own = tx.graph.body(node.guid());
        Body twin = holder == null ? Body.EMPTY : tx.graph.body(holder.guid());
        List<Map<String, ? extends @Nullable Object>> layers = holderWins
                ? List.of(own.attributes(), sent, twin.attributes())
                : holder != null && tx.moment.isAfter(holder.stamp(), node.stamp())
                        ? List.of(own.attributes(), twin.attributes(), sent)
                        : List.of(twin.attributes(), own.attributes(), sent);
        Map<String, Object> attributes = Map.of();
        for (Map<String, ? extends @Nullable Object> layer : layers) {
            attributes = Attributes.merge(type, attributes, layer, false);
        }
        return tx.entities.body(
                node.shell() ? twin : own,
                attributes,
                Attributes.merge(null, twin.annotations(), own.annotations(), false));
    }

    /**
     * The two are one object that two hooks saw. The holder's links move over. Where a single place is taken, the loser
     * ends up with the holder: an owned child goes with it, and any other link is cut.
     */
    private void absorb(Node renamed, Node holder, Moment moment) {
        EntityType type = tx.model.find(renamed.typeName());
        List<Link> links = Streams.stream(tx.graph.links(holder.guid()))
                .sorted(Comparator.comparing((Link link) -> link.role().kind())
                        .thenComparing(link -> link.role().first()))
                .toList();
        for (Link link : links) {
            Link rival = type == null ? null : rival(renamed, type, link);
            if (link.other().equals(renamed.guid())) {
                tx.graph.disconnect(holder.guid(), link.role(), link.other());
            } else if (rival == null) {
                tx.graph.move(
                        holder.guid(),
                        new Link(link.role(), link.other(), newer(link.stamp(), moment)),
                        renamed.guid());
            } else if (moment.isLateFor(link.stamp())) {
                tx.graph.move(holder.guid(), link, renamed.guid());
                tx.graph.move(renamed.guid(), rival, holder.guid());
            }
        }
        DeleteRequest request = new DeleteRequest(
                List.of(holder), false, tx.engine.settings().deleteMode(), moment.unconditional(), renamed.guid());
        tx.cascader.run(request, Set.of(), false);
    }

    private static Stamp newer(Stamp stamp, Moment moment) {
        return moment.isLateFor(stamp) ? stamp : moment.stamp();
    }

    /** The entity's own link in the single place that {@code link} wants. */
    private @Nullable Link rival(Node node, EntityType type, Link link) {
        End end = type.ends().get(link.role());
        if (end == null || !end.is(End.Trait.SINGLE)) {
            return null;
        }
        return type.endsNamed(end.name()).stream()
                .flatMap(sharing -> Streams.stream(tx.graph.links(node.guid(), sharing.role())))
                .filter(own -> !own.role().equals(link.role()) || !own.other().equals(link.other()))
                .findFirst()
                .orElse(null);
    }
}
