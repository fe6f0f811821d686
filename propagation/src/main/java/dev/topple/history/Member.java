package dev.topple.history;

import dev.topple.graph.Body;
import dev.topple.graph.GraphStore;
import dev.topple.graph.Grave;
import dev.topple.graph.Node;
import dev.topple.model.entity.Entity;
import dev.topple.model.entity.Guid;
import org.jspecify.annotations.Nullable;

/**
 * One entity or document that a cascade took. Members stand in the order of their events, so each comes before the
 * one that led to it.
 *
 * @param version the entity's once it was deleted. While it still has it, it is this cascade's to restore or purge.
 * @param document true for a document that only a downstream index has, whose id is {@code name}
 * @param previous the grave of the entity that was deleted under this name before
 */
public record Member(
        int position,
        Guid guid,
        String typeName,
        String name,
        int version,
        boolean shell,
        boolean document,
        String rule,
        @Nullable String via,
        @Nullable Guid from,
        int depth,
        @Nullable Grave previous) {
    /** The entity, if it still lies soft-deleted as the cascade left it. */
    public @Nullable Node buried(GraphStore graph) {
        Node node = document ? null : graph.node(guid);
        return node != null && node.deleted() && node.version() == version ? node : null;
    }

    /** What a delete event shows, given the attributes that are left. */
    public Entity deletedEntity(Body body) {
        return new Entity(
                document ? name : guid.toString(), typeName, name, true, shell, body.attributes(), body.annotations());
    }
}
