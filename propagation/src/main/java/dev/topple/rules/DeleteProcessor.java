package dev.topple.rules;

import dev.topple.model.entity.Entity;
import java.util.List;
import java.util.Optional;

/**
 * A delete rule in code. Topple finds processors with {@link java.util.ServiceLoader} in the jars of its plugins folder.
 *
 * <p>A processor must give the same answer for the same graph, and change nothing itself: it also runs for {@code
 * explain}, for replays, and again after a crash. It may be called from several threads. If it throws, the message
 * becomes a dead letter and nothing of it is applied.
 */
public interface DeleteProcessor {
    /** Called once for each entity that a delete takes, before anything has been deleted. */
    void onDelete(Entity deleted, GraphView graph, Deletes deletes);

    /** The {@code via} of the deletes that it adds. */
    default String name() {
        return getClass().getSimpleName();
    }

    /** The live graph, read-only. */
    interface GraphView {
        Optional<Entity> find(String typeName, String qualifiedName);

        /** What an attribute or relationship end of the entity points at. */
        List<Entity> linked(Entity entity, String name);
    }

    /** What else goes. */
    interface Deletes {
        /** An entity from the {@link GraphView}. It joins the walk, unless the delete says {@code "cascade": false}. */
        void entity(Entity entity);

        /** A document that only a downstream index has. Its delete carries the id as guid and as name. */
        void document(String typeName, String id);
    }
}
