package dev.topple.model.hook;

import dev.topple.model.entity.DeleteMode;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The three things that a hook can ask for. V1 and V2 messages both come to these. */
public sealed interface HookMessage {
    /** A create or a full update. Of {@code referred}, only what {@code entities} reach by guid counts. */
    record Upsert(List<Draft> entities, Map<String, Draft> referred) implements HookMessage {}

    record PartialUpdate(Reference target, Draft entity, Map<String, Draft> referred) implements HookMessage {}

    /**
     * Deletes the targets, and all that they take with them.
     *
     * @param cascade false to follow ownership alone
     * @param mode null for the configured one
     */
    record Delete(
            List<Reference> targets,
            boolean cascade,
            @Nullable DeleteMode mode) implements HookMessage {}
}
