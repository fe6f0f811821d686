package dev.topple.model.command;

import static java.util.Objects.requireNonNull;

/** An entry of a downstream index, under the id that the index gave it. */
public record Document(String id, String typeName, String qualifiedName) {
    public Document {
        requireNonNull(id);
        requireNonNull(typeName);
        requireNonNull(qualifiedName);
    }
}
