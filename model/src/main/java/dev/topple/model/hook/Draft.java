package dev.topple.model.hook;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An entity as a message gives it. Values are strings, booleans, numbers, lists, maps, {@link Reference}s or null.
 *
 * @param guid local to the message if it starts with {@code -}
 * @param place where it stands in the message, for errors
 * @param versionOne it is from a V1 message, which may give an enum by its ordinal
 */
public record Draft(
        String typeName,
        @Nullable String guid,
        Map<String, @Nullable Object> attributes,
        Map<String, @Nullable Object> relationships,
        Map<String, Object> annotations,
        String place,
        boolean versionOne) {
    public Draft(
            String typeName,
            @Nullable String guid,
            Map<String, @Nullable Object> attributes,
            Map<String, @Nullable Object> relationships,
            Map<String, Object> annotations,
            String place) {
        this(typeName, guid, attributes, relationships, annotations, place, false);
    }

    public static Draft of(
            String typeName,
            @Nullable String guid,
            Map<String, @Nullable Object> attributes,
            Map<String, @Nullable Object> relationships) {
        return new Draft(typeName, guid, attributes, relationships, Map.of(), typeName);
    }
}
