package dev.topple.recovery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.topple.engine.Engine;
import dev.topple.graph.Body;
import dev.topple.graph.Node;
import dev.topple.model.entity.Deletion;
import dev.topple.model.entity.Entity;
import dev.topple.model.entity.EntityEvent;
import dev.topple.model.entity.EntityEvent.Operation;
import dev.topple.model.entity.Guid;
import dev.topple.model.entity.Source;
import dev.topple.model.wire.EventWriter;
import dev.topple.operation.GuidChange;
import dev.topple.pipeline.Output;
import dev.topple.storage.DamagedStateException;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Compares a rebuilt graph with what consumers were told, and emits the difference. Doing any of it twice does no harm. */
final class Corrections {
    private static final String USER = "topple";

    private final Engine engine;
    private final Announced announced;
    private final EventWriter writer;
    private final Source source;

    /** @param source stands in every correction as its cause: the place in the journal up to which the graph was rebuilt */
    Corrections(Engine engine, Announced announced, Source source) {
        this.engine = engine;
        this.announced = announced;
        this.source = source;
        writer = new EventWriter(engine.rules().model());
    }

    /** Whether the graph lacks an entity that consumers hold to be live. */
    boolean isGone(Announced.Entry told) {
        return !isAnnounceable(engine.state().graph().node(told.guid()));
    }

    /** The entity that consumers know under the entry's guid, if the graph has it under one that they never heard of. */
    @Nullable
    Node underAnotherGuid(Announced.Entry told) {
        Node holder = engine.state().live(told.typeName(), told.name());
        return holder != null
                        && !holder.shell()
                        && engine.state().graph().node(told.guid()) == null
                        && announced.get(holder.guid()) == null
                ? holder
                : null;
    }

    void delete(Announced.Entry told, Output out) {
        Node holder = engine.state().live(told.typeName(), told.name());
        Body body = engine.state().graph().body(told.guid());
        Entity entity = new Entity(
                told.guid().toString(),
                told.typeName(),
                told.name(),
                true,
                false,
                body.attributes(),
                body.annotations());
        Guid id = eventId(told.guid(), Operation.ENTITY_DELETE);
        Deletion deletion =
                GuidChange.deletion(engine, id, entity, holder == null || holder.shell() ? null : holder.guid());
        emit(
                new EntityEvent(
                        id, Operation.ENTITY_DELETE, entity, System.currentTimeMillis(), USER, source, null, deletion),
                out);
    }

    /** Emits a create or an update, unless consumers have the entity as it is. Returns which, if any. */
    Optional<Operation> write(Node node, Output out) {
        if (!isAnnounceable(node)) {
            return Optional.empty();
        }
        Announced.Entry told = announced.get(node.guid());
        Body body = engine.state().graph().body(node.guid());
        Announced.Entry actual = requireNonNull(asAnnounced(node, body).entry());
        // An event shows only some attributes, so a write since the last one may have changed others.
        if (told != null && told.hash() == actual.hash() && told.time() >= actual.time()) {
            return Optional.empty();
        }
        Operation operation = told == null ? Operation.ENTITY_CREATE : Operation.ENTITY_UPDATE;
        String formerName = told == null || told.name().equals(node.name()) ? null : told.name();
        emit(
                new EntityEvent(
                        eventId(node.guid(), operation),
                        operation,
                        node.with(body),
                        body.updateTime(),
                        USER,
                        source,
                        formerName,
                        null),
                out);
        return Optional.of(operation);
    }

    /** Takes it that consumers have this entity as the graph has it. */
    void assumeTold(Node node) {
        if (isAnnounceable(node)) {
            Body body;
            try {
                body = engine.state().graph().body(node.guid());
            } catch (DamagedStateException e) {
                // Its guid and name still count, and it will get an update.
                body = Body.EMPTY;
            }
            announced.follow(asAnnounced(node, body));
        }
    }

    private Announced.Event asAnnounced(Node node, Body body) {
        return announced.parse(writer.event(new EntityEvent(
                node.guid(), Operation.ENTITY_UPDATE, node.with(body), body.updateTime(), USER, source, null, null)));
    }

    private void emit(EntityEvent event, Output out) {
        byte[] json = writer.event(event);
        out.event(event, json);
        announced.follow(announced.parse(json));
    }

    private Guid eventId(Guid entity, Operation operation) {
        return Guid.of(UUID.nameUUIDFromBytes((source + " " + operation + " " + entity).getBytes(UTF_8)));
    }

    private static boolean isAnnounceable(@Nullable Node node) {
        return node != null && !node.deleted() && !node.shell();
    }
}
