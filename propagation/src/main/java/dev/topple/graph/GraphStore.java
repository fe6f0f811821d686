package dev.topple.graph;

import dev.topple.model.entity.Entity;
import dev.topple.model.entity.Guid;
import dev.topple.model.type.Role;
import dev.topple.storage.Decoder;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * Entities and their links. Everything iterates in guid order, and may be changed while it is iterated.
 *
 * <p>A link has two halves, one with each entity. A live entity holds halves to live entities only. A soft-deleted
 * one keeps those that it had, which is all that a restore needs.
 */
public interface GraphStore {
    @Nullable
    Node node(Guid guid);

    /** Every entity above a guid, the soft-deleted ones too. */
    Iterator<Node> nodes(@Nullable Guid after);

    void putNode(Node node);

    /** {@link Body#EMPTY} if none was put. */
    Body body(Guid guid);

    void putBody(Guid guid, Body body);

    /** Removes an entity with its body. Its halves must have been removed. */
    void remove(Guid guid);

    @Nullable
    Stamp link(Guid near, Role role, Guid far);

    Iterator<Link> links(Guid guid, Role role);

    /** The halves in every role, one role after another. */
    Iterator<Link> links(Guid guid);

    /** Both entities must exist. */
    void putHalf(Guid near, Role role, Guid far, Stamp stamp);

    void removeHalf(Guid near, Role role, Guid far);

    void commit();

    /** Undoes every change since the last commit. */
    void rollback();

    /** For a guid that a link or a name gave. */
    default Node existing(Guid guid) {
        Node node = node(guid);
        if (node == null) {
            throw Decoder.damaged("it points at the missing entity " + guid);
        }
        return node;
    }

    default Entity entity(Node node) {
        return node.with(body(node.guid()));
    }

    default void connect(Guid near, Role role, Guid far, Stamp stamp) {
        putHalf(near, role, far, stamp);
        putHalf(far, role.opposite(), near, stamp);
    }

    default void disconnect(Guid near, Role role, Guid far) {
        removeHalf(near, role, far);
        removeHalf(far, role.opposite(), near);
    }

    /** Moves all the links of a shell to the entity that it stood in for, and removes it. */
    default void absorb(Guid shell, Guid entity) {
        links(shell).forEachRemaining(link -> move(shell, link, entity));
        remove(shell);
    }

    /** Moves this end of a link to another entity. */
    default void move(Guid from, Link link, Guid to) {
        disconnect(from, link.role(), link.other());
        connect(to, link.role(), link.other().equals(from) ? to : link.other(), link.stamp());
    }
}
