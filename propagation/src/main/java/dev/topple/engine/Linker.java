package dev.topple.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import dev.topple.binding.MessageBinder;
import dev.topple.binding.Relation;
import dev.topple.engine.Resolver.Resolved;
import dev.topple.graph.Link;
import dev.topple.graph.Node;
import dev.topple.graph.Stamp;
import dev.topple.graph.Tombstone;
import dev.topple.model.entity.Guid;
import dev.topple.model.type.End;
import dev.topple.model.type.EntityType;
import dev.topple.model.type.Role;
import dev.topple.rules.Keepers;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;

/** Makes and cuts the links that messages send. It leaves alone every link that is newer than the message. */
final class Linker {
    private record Half(Role role, Guid guid) {}

    private record Claim(Guid guid, Half half) {}

    private record Wanted(End end, Node far, Resolved resolved) {}

    private final Transaction tx;
    private final Set<Half> changed = new HashSet<>();
    /** The links of stored entities that the message has sent from their other side. */
    private final Set<Claim> claimed = new HashSet<>();

    Linker(Transaction tx) {
        this.tx = tx;
    }

    /** Whether the message has added or cut a link of the entity on one of these ends. */
    boolean hasChanged(Guid guid, List<End> ends) {
        return !changed.isEmpty() && ends.stream().anyMatch(end -> changed.contains(new Half(end.role(), guid)));
    }

    /** Makes the targets all that the entity has under the relation's name. */
    void set(Node node, boolean fresh, Relation relation, List<Resolved> targets) {
        if (!fresh && targets.isEmpty() && meansUnknown(node, relation)) {
            return;
        }
        List<Wanted> wanted = new ArrayList<>(targets.size());
        for (Resolved target : targets) {
            if (target.node() != null) {
                wanted.add(new Wanted(choose(node, target.target().ends(), target.node()), target.node(), target));
            } else if (target.deletion() != null) {
                tx.fallout.missed(node, target.target().ends().get(0), target.typeName(), target.deletion());
            }
        }
        boolean single = relation.ends().get(0).is(End.Trait.SINGLE);
        if (!fresh && (!relation.appends() || (single && !wanted.isEmpty()))) {
            Set<Half> kept = wanted.stream()
                    .map(each -> new Half(each.end().role(), each.far().guid()))
                    .collect(toSet());
            if (!cutOthers(node, relation.ends(), kept, single) && single) {
                return;
            }
        }
        for (Wanted each : wanted) {
            Tombstone rename = each.resolved().rename();
            link(
                    node,
                    fresh,
                    each.end(),
                    each.far(),
                    each.resolved().fresh(),
                    rename == null ? tx.stamp() : tx.moment.asOf(rename).stamp());
            if (rename != null) {
                tx.renamer.followed(each.far(), requireNonNull(each.resolved().formerName()), node, rename);
            }
        }
    }

    /** An empty list of all that keeps a managed entity says nothing: Storm sends one for outputs that it does not know. */
    private boolean meansUnknown(Node node, Relation relation) {
        End end = relation.ends().get(0);
        if (end.is(End.Trait.OWNS) || end.is(End.Trait.SINGLE) || !end.is(End.Trait.RELATIONSHIP)) {
            return false;
        }
        EntityType type = tx.model.find(node.typeName());
        List<Role> roles = Lists.transform(relation.ends(), End::role);
        return type != null
                && (roles.equals(type.lifecycle().keptBy())
                        || roles.equals(Keepers.rolesOf(tx.graph, node.guid(), type.lifecycle())));
    }

    /** Lets a list on these ends cut the link to {@code far}, though the message has sent that link from the other side. */
    void disclaim(Guid guid, List<End> ends, Guid far) {
        ends.forEach(end -> claimed.remove(new Claim(guid, new Half(end.role(), far))));
    }

    /** Points a single end somewhere else. */
    void repoint(Node node, End end, Node far, Stamp stamp) {
        if (cutOthers(node, List.of(end), Set.of(new Half(end.role(), far.guid())), true)) {
            link(node, false, end, far, false, stamp);
        }
    }

    private End choose(Node node, List<End> ends, Node far) {
        End first = null;
        for (End end : ends) {
            if (tx.model.isA(far.typeName(), end.farType())
                    || (far.shell() && tx.model.isA(end.farType(), far.typeName()))) {
                if (ends.size() == 1 || tx.graph.link(node.guid(), end.role(), far.guid()) != null) {
                    return end;
                }
                first = first == null ? end : first;
            }
        }
        if (first == null) {
            throw MessageBinder.wrongType(ends, far.typeName())
                    .within(node.typeName() + " " + node.name() + ", "
                            + ends.get(0).name());
        }
        return first;
    }

    private void link(Node node, boolean fresh, End end, Node far, boolean farIsFresh, Stamp stamp) {
        if (!farIsFresh) {
            claimed.add(new Claim(
                    far.guid(),
                    new Half(requireNonNullElse(end.inverse(), end.role().opposite()), node.guid())));
        }
        Stamp existing = tx.graph.link(node.guid(), end.role(), far.guid());
        if (existing != null && (existing.equals(stamp) || tx.moment.isLateFor(existing))) {
            return;
        }
        if (existing == null
                && !farIsFresh
                && end.is(End.Trait.OWNS)
                && !vacate(far, end.role().opposite(), node)) {
            return;
        }
        tx.graph.connect(node.guid(), end.role(), far.guid(), stamp);
        if (existing == null) {
            noteChange(fresh, node.guid(), end.role());
            noteChange(farIsFresh, far.guid(), end.role().opposite());
        }
        if (end.inverse() != null && vacate(far, end.inverse(), node)) {
            tx.graph.connect(far.guid(), end.inverse(), node.guid(), stamp);
        }
    }

    private void noteChange(boolean fresh, Guid guid, Role role) {
        if (!fresh) {
            changed.add(new Half(role, guid));
        }
    }

    /** Frees a single end for a link to {@code next}. False if a newer link has it. */
    private boolean vacate(Node node, Role role, Node next) {
        EntityType type = tx.model.find(node.typeName());
        End end = type == null ? null : type.ends().get(role);
        return type == null
                || end == null
                || !end.is(End.Trait.SINGLE)
                || cutOthers(node, type.endsNamed(end.name()), Set.of(new Half(role, next.guid())), true);
    }

    /** A list does not cut what the same message linked from the other side. False if a newer link had to stay. */
    private boolean cutOthers(Node node, List<End> ends, Set<Half> kept, boolean single) {
        boolean cutAll = true;
        for (End end : ends) {
            for (Iterator<Link> links = tx.graph.links(node.guid(), end.role()); links.hasNext(); ) {
                Link link = links.next();
                if (kept.contains(new Half(link.role(), link.other()))) {
                    continue;
                }
                if (tx.moment.isLateFor(link.stamp())) {
                    cutAll = false;
                } else if (single || !claimed.contains(new Claim(node.guid(), new Half(link.role(), link.other())))) {
                    cut(node.guid(), link);
                    if (end.inverse() != null && tx.graph.link(link.other(), end.inverse(), node.guid()) != null) {
                        cut(link.other(), new Link(end.inverse(), node.guid(), link.stamp()));
                    }
                }
            }
        }
        return cutAll;
    }

    private void cut(Guid guid, Link link) {
        tx.graph.disconnect(guid, link.role(), link.other());
        noteChange(false, guid, link.role());
        noteChange(false, link.other(), link.role().opposite());
        tx.fallout.lost(guid, link);
        tx.fallout.lost(link.other(), new Link(link.role().opposite(), guid, link.stamp()));
    }
}
