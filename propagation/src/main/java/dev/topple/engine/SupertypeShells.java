package dev.topple.engine;

import com.google.common.collect.Iterators;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.graph.Link;
import dev.topple.graph.NameIndex;
import dev.topple.graph.Node;
import dev.topple.history.LinkedShells;
import dev.topple.model.type.End;
import dev.topple.model.type.EntityType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A reference may name its target by a supertype, as {@code DataSet d.t@primary}, before the table is known. The shell
 * that this makes is merged into the table when that arrives, or dropping the table would not reach what is linked to it.
 */
final class SupertypeShells {
    private final Transaction tx;
    private final LinkedShells linkedShells;

    SupertypeShells(Transaction tx) {
        this.tx = tx;
        linkedShells = new LinkedShells(tx.state);
    }

    /**
     * Readies the target of a delete or a partial update. If only a supertype's shell has the name, the message shows what
     * that stood for, so it becomes a shell of the target's type.
     */
    Lookup.Found claim(Lookup.Found target) {
        String name = target.name();
        EntityType type = name == null ? null : tx.model.find(target.typeName());
        if (name == null || type == null) {
            return target;
        }
        Node node = tx.state.live(type.name(), name);
        if (node == null) {
            if (shells(type, name).stream().noneMatch(shell -> fits(shell, null, type))) {
                return target;
            }
            node = tx.entities.createStandIn(type.name(), name);
        }
        mergeInto(type.name(), name);
        return tx.lookup.of(node);
    }

    /**
     * Gives the holder of this name the links of each shell that has the same name and one of its supertypes.
     *
     * @return true if that has changed anything
     */
    @CanIgnoreReturnValue
    boolean mergeInto(String typeName, String name) {
        EntityType type = tx.model.find(typeName);
        if (type == null) {
            return false;
        }
        boolean changed = false;
        for (Node shell : shells(type, name)) {
            Node node = tx.state.live(typeName, name);
            if (node == null) {
                return false;
            }
            boolean caughtUp = linkedShells.catchUp();
            if (fits(shell, node, type)) {
                changed |= caughtUp || tx.graph.links(shell.guid()).hasNext();
                merge(shell, node, caughtUp);
            }
        }
        return changed;
    }

    /** Until it is known which deleted entities link to the shell, it stays for them, and only its live links move. */
    private void merge(Node shell, Node node, boolean caughtUp) {
        if (caughtUp) {
            linkedShells.absorb(shell.guid(), node);
            NameIndex names = tx.state.names();
            names.put(
                    shell.typeName(),
                    shell.name(),
                    names.get(shell.typeName(), shell.name()).freed());
        } else {
            tx.graph.links(shell.guid()).forEachRemaining(link -> tx.graph.move(shell.guid(), link, node.guid()));
        }
    }

    private List<Node> shells(EntityType type, String name) {
        List<Node> shells = new ArrayList<>(0);
        for (String supertype : type.ancestors()) {
            Node node = supertype.equals(type.name()) ? null : tx.state.live(supertype, name);
            if (node != null && node.shell()) {
                shells.add(node);
            }
        }
        return shells;
    }

    /** A link that the entity cannot have shows that the shell stands for something else. */
    private boolean fits(Node shell, @Nullable Node node, EntityType type) {
        return Iterators.all(tx.graph.links(shell.guid()), link -> fits(link, node, type))
                && linkedShells.linksTo(shell.guid()).stream()
                        .allMatch(link -> type.ends().containsKey(link.role()));
    }

    private boolean fits(Link link, @Nullable Node node, EntityType type) {
        End end = type.ends().get(link.role());
        return end != null
                && (node == null
                        || !end.is(End.Trait.SINGLE)
                        || Iterators.all(
                                tx.graph.links(node.guid(), link.role()),
                                own -> own.other().equals(link.other())));
    }
}
