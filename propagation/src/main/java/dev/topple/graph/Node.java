package dev.topple.graph;

import dev.topple.model.entity.Entity;
import dev.topple.model.entity.Guid;

/**
 * An entity without its attributes: all that a walk needs.
 *
 * @param name the value of the type's first unique attribute, or the guid if it has none
 * @param shell known only from references to it
 * @param version counts its changes, so that no two of its events share an id
 */
public record Node(Guid guid, String typeName, String name, boolean shell, boolean deleted, Stamp stamp, int version) {
    public Node stamped(Stamp now) {
        return new Node(guid, typeName, name, shell, deleted, now, version);
    }

    public Node changed(String newName, boolean isShell, Stamp now) {
        return new Node(guid, typeName, newName, isShell, false, now, version + 1);
    }

    public Node softDeleted() {
        return new Node(guid, typeName, name, shell, true, stamp, version + 1);
    }

    public Entity with(Body body) {
        return new Entity(guid.toString(), typeName, name, deleted, shell, body.attributes(), body.annotations());
    }
}
