package dev.topple.operation;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Streams;
import dev.topple.graph.GraphStore;
import dev.topple.graph.Grave;
import dev.topple.graph.Link;
import dev.topple.graph.NameEntry;
import dev.topple.graph.Node;
import dev.topple.history.LinkedShells;
import dev.topple.history.Member;
import dev.topple.model.entity.EntityEvent;
import dev.topple.model.entity.Guid;
import dev.topple.model.type.End;
import dev.topple.model.type.EntityType;
import dev.topple.model.type.Role;
import dev.topple.rules.DeleteRules;
import dev.topple.rules.Keepers;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides whether one member of a cascade can come back, and brings it back. */
final class Revival {
    private static final int NO_MEMBER = -1;

    private final Job job;
    private final Guid cascade;
    private final GraphStore graph;
    private final DeleteRules rules;
    private final Ancestry ancestry;
    private final LinkedShells linkedShells;

    Revival(Job job, Guid cascade) {
        this.job = job;
        this.cascade = cascade;
        graph = job.state.graph();
        rules = job.tx.engine().rules();
        ancestry = new Ancestry(rules, graph);
        linkedShells = new LinkedShells(job.state);
    }

    static String label(Node node) {
        return node.typeName() + " " + node.name();
    }

    /** A shell whose name an entity has taken is not missed, so it is not reported. What went with it is. */
    boolean isSupersededShell(Node dead) {
        return dead.shell() && isTaken(dead);
    }

    /** Why the member cannot come back now, or null if it can. */
    @Nullable
    String obstacle(Node dead, Member member) {
        if (isTaken(dead)) {
            return "the name is taken again.";
        }
        if (lacksOwner(dead, member)) {
            return "its owner is not live, or has another in its place.";
        }
        List<List<Node>> parents = ancestry.linkedParents(dead);
        // An alias waits for its table even if its schema is back, or it would show the table that has taken the name.
        for (List<Node> inOneRole : parents) {
            if (inOneRole.stream().allMatch(parent -> wasSkipped(parent, member))) {
                return wentWith(inOneRole.get(0));
            }
        }
        Node from = member.from() == null ? null : graph.node(member.from());
        boolean isReached = member.from() == null
                || (from != null && !from.deleted())
                || parents.stream()
                        .flatMap(List::stream)
                        .anyMatch(parent -> !parent.deleted() && positionOf(parent) != NO_MEMBER)
                || (member.rule().equals(Keepers.RULE) && ancestry.keepers(dead).anyMatch(keeper -> !keeper.deleted()));
        return isReached ? null : wentWith(from);
    }

    private static String wentWith(@Nullable Node parent) {
        return "it went with "
                + (parent == null ? "an entity that is gone for good." : label(parent) + ", which is not restored.");
    }

    private boolean isTaken(Node dead) {
        Node holder = job.state.live(dead.typeName(), dead.name());
        return holder != null && !holder.shell();
    }

    private boolean wasSkipped(Node parent, Member child) {
        return parent.deleted() && (parent.guid().equals(child.from()) || positionOf(parent) > child.position());
    }

    /** The entity's place among the members of this cascade, which is found through the deletes of its name. */
    private int positionOf(Node node) {
        Grave grave = job.state.names().get(node.typeName(), node.name()).lastGrave();
        while (grave != null) {
            Member member = job.log.member(grave);
            if (member != null
                    && grave.cascade().equals(cascade)
                    && member.guid().equals(node.guid())) {
                return grave.position();
            }
            grave = member == null ? null : member.previous();
        }
        return NO_MEMBER;
    }

    private boolean lacksOwner(Node node, Member member) {
        EntityType type = rules.model().find(node.typeName());
        List<Link> owners = type == null
                ? List.of()
                : type.endsWith(End.Trait.OWNED).stream()
                        .flatMap(end -> Streams.stream(graph.links(node.guid(), end.role())))
                        .toList();
        return !owners.isEmpty()
                && owners.stream().noneMatch(link -> {
                    Node owner = graph.node(link.other());
                    return owner != null
                            && (owner.deleted()
                                    ? isYetToReturn(owner, member)
                                    : hasRoom(owner, link.role().opposite()));
                });
    }

    /** Where ownership runs in a circle, something has to come back before its owner. */
    private boolean isYetToReturn(Node owner, Member current) {
        int position = isTaken(owner) ? NO_MEMBER : positionOf(owner);
        return position != NO_MEMBER && position <= current.position();
    }

    void revive(Node dead, Member member) {
        String deletedParent = dead.shell() ? null : deletedParent(dead, member);
        NameEntry entry = job.state.names().get(dead.typeName(), dead.name());
        Node node = dead.changed(dead.name(), dead.shell(), dead.shell() ? dead.stamp() : job.tx.stamp());
        graph.putNode(node);
        job.state
                .names()
                .put(node.typeName(), node.name(), entry.heldBy(node.guid()).withTombstone(null));
        List<Link> kept = ImmutableList.copyOf(graph.links(node.guid()));
        for (Link link : kept) {
            graph.removeHalf(node.guid(), link.role(), link.other());
            linkedShells.remove(link.other(), node.guid());
        }
        // A shell only stood in for it, for references that came since.
        if (entry.holder() != null) {
            linkedShells.absorb(entry.holder(), node);
        }
        kept.forEach(link -> relink(node, link));
        if (!node.shell()) {
            job.count("restored", 1);
            job.tx.emit(EntityEvent.Operation.ENTITY_CREATE, node.guid(), node.version(), graph.entity(node), null);
        }
        if (deletedParent != null) {
            job.note(
                    "withoutParent",
                    label(node) + " is restored, but " + deletedParent + ", which it belongs to, is deleted.");
        }
    }

    /** One that another cascade has taken, and whose name is still free. */
    private @Nullable String deletedParent(Node dead, Member member) {
        Stream<Ancestry.Name> byLink = ancestry.linkedParents(dead).stream()
                .filter(inOneRole -> inOneRole.stream().allMatch(Node::deleted))
                .map(inOneRole -> new Ancestry.Name(
                        inOneRole.get(0).typeName(), inOneRole.get(0).name()));
        return Stream.concat(byLink, member.from() == null ? ancestry.namedParents(dead) : Stream.empty())
                .filter(parent -> {
                    NameEntry entry = job.state.names().get(parent.typeName(), parent.name());
                    return entry.holder() == null
                            && entry.lastGrave() != null
                            && !entry.lastGrave().cascade().equals(cascade);
                })
                .map(parent -> parent.typeName() + " " + parent.name())
                .findFirst()
                .orElse(null);
    }

    private void relink(Node node, Link link) {
        Node far = graph.node(link.other());
        Node live = far != null && far.deleted() ? successor(far, link, node) : far;
        if (live != null
                && hasRoom(node, link.role())
                && hasRoom(live, link.role().opposite())) {
            graph.connect(node.guid(), link.role(), live.guid(), job.tx.stamp());
        } else if (live == null && far != null) {
            // The link waits with the far end, and returns when that does.
            graph.putHalf(far.guid(), link.role().opposite(), node.guid(), link.stamp());
            linkedShells.add(node, far.guid());
        }
    }

    /**
     * A table that was dropped by itself, and whose database was created anew since, belongs in the new one, or dropping
     * that would not take it.
     */
    private @Nullable Node successor(Node dead, Link link, Node node) {
        boolean contains = rules.follows(dead.typeName(), link.role().opposite(), node.typeName(), true)
                && !rules.follows(dead.typeName(), link.role().opposite(), node.typeName(), false);
        return contains && positionOf(dead) == NO_MEMBER ? job.state.live(dead.typeName(), dead.name()) : null;
    }

    private boolean hasRoom(Node node, Role role) {
        EntityType type = rules.model().find(node.typeName());
        return type == null
                || !type.has(role, End.Trait.SINGLE)
                || !graph.links(node.guid(), role).hasNext();
    }
}
