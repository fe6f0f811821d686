package dev.topple.model.command;

import static java.util.Objects.requireNonNull;

/**
 * The entities of one type whose qualified names are {@code prefix}, then anything, then {@code suffix}.
 *
 * @param suffix {@code @} and the namespace or instance
 */
public record Scope(String typeName, String prefix, String suffix) {
    public Scope {
        requireNonNull(typeName);
        requireNonNull(prefix);
        requireNonNull(suffix);
    }

    public boolean contains(String type, String qualifiedName) {
        return type.equals(typeName)
                && qualifiedName.length() >= prefix.length() + suffix.length()
                && qualifiedName.startsWith(prefix)
                && qualifiedName.endsWith(suffix);
    }

    /** Whether a name can be in both. */
    public boolean overlaps(Scope other) {
        return typeName.equals(other.typeName)
                && suffix.equals(other.suffix)
                && (prefix.startsWith(other.prefix) || other.prefix.startsWith(prefix));
    }
}
