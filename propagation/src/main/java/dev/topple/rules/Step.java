package dev.topple.rules;

import dev.topple.graph.Node;
import dev.topple.model.entity.Deletion;
import dev.topple.model.entity.Guid;
import org.jspecify.annotations.Nullable;

/**
 * One thing that a delete reaches, and why.
 *
 * @param rule null for a root
 * @param from what led here; null for a root
 * @param spared it is newer than the delete: it stays, and loses only its older links
 * @param document set if this is no entity, but a document that only a downstream index has
 */
public record Step(
        Guid guid,
        @Nullable DeleteRule rule,
        @Nullable Guid from,
        Node root,
        int depth,
        boolean spared,
        @Nullable Document document) {
    /** As a {@link DeleteProcessor} named it. */
    public record Document(String typeName, String id) {}

    public String ruleName() {
        return rule == null ? Deletion.ROOT_RULE : rule.name();
    }

    public @Nullable String via() {
        return rule == null ? null : rule.via();
    }
}
