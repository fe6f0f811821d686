package dev.topple.rules;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import dev.topple.graph.GraphState;
import dev.topple.graph.Link;
import dev.topple.graph.Node;
import dev.topple.model.entity.Guid;
import dev.topple.model.type.Role;
import dev.topple.order.Moment;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** What a rule may ask while a delete is being planned. It shows nothing that the walk has reached already. */
public final class Walk {
    private final GraphState state;
    private final Moment moment;
    private final boolean cascades;
    /** Reached, and waiting for what they lead to. */
    final Map<Guid, Step> open = new HashMap<>();
    /** In the order of their events. */
    final Map<Guid, Step> closed = new LinkedHashMap<>();

    int closedDeletes;
    private final Map<Guid, PeekingIterator<Link>> keepers = new HashMap<>();

    Walk(GraphState state, Moment moment, boolean cascades) {
        this.state = state;
        this.moment = moment;
        this.cascades = cascades;
    }

    /** The far ends of the links in one role that are not newer than the delete. */
    public Iterator<Node> linked(Node node, Role role) {
        Iterator<Link> followed = Iterators.filter(
                state.graph().links(node.guid(), role),
                link -> !moment.spares(link.stamp()) && !hasReached(link.other()));
        return Iterators.transform(followed, link -> state.graph().existing(link.other()));
    }

    public Iterator<Node> named(Collection<String> typeNames, String prefix) {
        return state.named(typeNames, prefix, prefix, guid -> !hasReached(guid));
    }

    /**
     * Whether the walk so far cuts every link that the entity has in these roles. Each call goes on from the link that
     * survived the last, so a hub costs no more than its links.
     */
    public boolean cutsAll(Node node, List<Role> roles) {
        PeekingIterator<Link> links = keepers.computeIfAbsent(
                node.guid(),
                guid -> Iterators.peekingIterator(Iterators.concat(Iterators.transform(
                        roles.iterator(), role -> state.graph().links(guid, role)))));
        while (links.hasNext() && !keeps(node, requireNonNull(links.peek()))) {
            links.next();
        }
        if (links.hasNext()) {
            return false;
        }
        keepers.remove(node.guid());
        return true;
    }

    private boolean keeps(Node node, Link link) {
        return !link.other().equals(node.guid()) && (!hasReached(link.other()) || moment.spares(link.stamp()));
    }

    GraphState state() {
        return state;
    }

    boolean cascades() {
        return cascades;
    }

    boolean hasReached(Guid guid) {
        return open.containsKey(guid) || closed.containsKey(guid);
    }

    /** A shell is never written, so it is as new as its newest link. */
    boolean spares(Node node) {
        return moment.spares(node.stamp())
                || (node.shell()
                        && Iterators.any(state.graph().links(node.guid()), link -> moment.spares(link.stamp())));
    }

    void addDocument(Node owner, DeleteRule rule, Step.Document document) {
        Step parent = requireNonNull(open.get(owner.guid()));
        Guid guid = Guid.of(UUID.nameUUIDFromBytes((document.typeName() + '\0' + document.id()).getBytes(UTF_8)));
        if (!hasReached(guid)) {
            close(new Step(guid, rule, owner.guid(), parent.root(), parent.depth() + 1, false, document));
        }
    }

    void close(Step step) {
        open.remove(step.guid());
        closed.put(step.guid(), step);
        closedDeletes += step.spared() ? 0 : 1;
    }
}
