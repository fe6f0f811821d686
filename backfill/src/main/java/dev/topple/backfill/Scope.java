package dev.topple.backfill;

/**
 * The entities of one type whose qualified names are {@code prefix}, then anything, then {@code suffix}.
 *
 * @param suffix {@code @} and the namespace or instance
 */
public record Scope(String typeName, String prefix, String suffix) {
    public boolean contains(String type, String qualifiedName) {
        return type.equals(typeName)
                && qualifiedName.length() >= prefix.length() + suffix.length()
                && qualifiedName.startsWith(prefix)
                && qualifiedName.endsWith(suffix);
    }
}
