package dev.topple.model.entity;

import java.util.Map;

/**
 * An entity without its links.
 *
 * @param guid a UUID, except for a document that only a downstream index has
 * @param incomplete true for a shell: an entity that is known only from references to it
 * @param attributes as they were sent, without nulls
 * @param annotations {@code classifications}, {@code labels}, {@code customAttributes} and {@code businessAttributes}
 */
public record Entity(
        String guid,
        String typeName,
        String qualifiedName,
        boolean deleted,
        boolean incomplete,
        Map<String, Object> attributes,
        Map<String, Object> annotations) {
    /** {@code ACTIVE} or {@code DELETED}, as Atlas spells it. */
    public String status() {
        return deleted ? "DELETED" : "ACTIVE";
    }

    public String displayText() {
        return attributes.get("name") instanceof String name ? name : qualifiedName;
    }
}
