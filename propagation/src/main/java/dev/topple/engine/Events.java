package dev.topple.engine;

import dev.topple.graph.Body;
import dev.topple.graph.Node;
import dev.topple.model.entity.Deletion;
import dev.topple.model.entity.Entity;
import dev.topple.model.entity.EntityEvent;
import dev.topple.model.entity.EntityEvent.Operation;
import dev.topple.model.entity.Guid;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gathers the events of a transaction, one for each entity that it writes, and lets none out while it may still be refused. */
final class Events {
    private record Change(@Nullable Node before, Node after, Body body) {}

    private final Cause cause;
    private final Ids ids;
    private final Consumer<EntityEvent> out;
    private final Map<Guid, Change> changes = new LinkedHashMap<>();
    private final List<EntityEvent> waiting = new ArrayList<>();
    private boolean open;
    private long count;

    Events(Cause cause, Ids ids, Consumer<EntityEvent> out) {
        this.cause = cause;
        this.ids = ids;
        this.out = out;
    }

    void changed(@Nullable Node before, Node after, Body body) {
        changes.merge(
                after.guid(),
                new Change(before, after, body),
                (first, last) -> new Change(first.before(), after, body));
    }

    boolean hasChanged(Guid guid) {
        return changes.containsKey(guid);
    }

    /** Puts the creates and updates in line, so that deletes follow them. */
    void settle() {
        changes.values().forEach(this::announce);
        changes.clear();
    }

    void deleted(Guid guid, Guid id, Entity entity, Deletion deletion) {
        Change unannounced = changes.remove(guid);
        if (unannounced != null) {
            announce(unannounced);
        }
        emit(id, Operation.ENTITY_DELETE, entity, null, deletion);
    }

    private void announce(Change change) {
        Node after = change.after();
        Node before = change.before();
        if (after.shell()) {
            return;
        }
        boolean created = before == null || before.shell();
        String previousName = before == null || created || before.name().equals(after.name()) ? null : before.name();
        emit(
                ids.of(after.guid(), after.version()),
                created ? Operation.ENTITY_CREATE : Operation.ENTITY_UPDATE,
                after.with(change.body()),
                previousName,
                null);
    }

    void emit(Guid id, Operation operation, Entity entity, @Nullable String previousName, @Nullable Deletion deletion) {
        count++;
        EntityEvent event = new EntityEvent(
                id, operation, entity, cause.time(), cause.user(), cause.source(), previousName, deletion);
        if (open) {
            out.accept(event);
        } else {
            waiting.add(event);
        }
    }

    /** From here on, events go straight out. */
    void open() {
        open = true;
        waiting.forEach(out);
        waiting.clear();
    }

    long count() {
        return count;
    }
}
