package dev.topple.engine;

import com.google.common.collect.Iterators;
import dev.topple.graph.Link;
import dev.topple.graph.Node;
import dev.topple.model.type.End;
import dev.topple.model.type.EntityType;

/**
 * A reference may name its target by a supertype, as {@code DataSet d.t@primary}, before the table is known. The shell
 * that this makes is merged into the table when that arrives, or dropping the table would not reach what is linked to it.
 */
final class SupertypeShells {
    private final Transaction tx;

    SupertypeShells(Transaction tx) {
        this.tx = tx;
    }

    /** Gives the holder of this name the links of each shell that has the same name and one of its supertypes. */
    void mergeInto(String typeName, String name) {
        EntityType type = tx.model.find(typeName);
        if (type == null) {
            return;
        }
        for (String supertype : type.ancestors()) {
            Node shell = supertype.equals(typeName) ? null : tx.state.live(supertype, name);
            Node node = shell != null && shell.shell() ? tx.state.live(typeName, name) : null;
            if (shell != null
                    && node != null
                    && Iterators.all(tx.graph.links(shell.guid()), link -> fits(link, node, type))) {
                tx.graph.absorb(shell.guid(), node.guid());
                tx.state
                        .names()
                        .put(
                                supertype,
                                name,
                                tx.state.names().get(supertype, name).freed());
            }
        }
    }

    /** A link that the entity cannot have shows that the shell stands for something else. */
    private boolean fits(Link link, Node node, EntityType type) {
        End end = type.ends().get(link.role());
        return end != null
                && (!end.is(End.Trait.SINGLE)
                        || Iterators.all(
                                tx.graph.links(node.guid(), link.role()),
                                own -> own.other().equals(link.other())));
    }
}
