package dev.topple.engine;

import dev.topple.model.type.Attribute;
import dev.topple.model.type.EntityType;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lays the attributes that a message sends over the stored ones. */
final class Attributes {
    private Attributes() {}

    /** Omitted attributes are kept, and a null clears one. Returns {@code stored} itself if nothing changes. */
    static Map<String, Object> merge(
            @Nullable EntityType type,
            Map<String, Object> stored,
            Map<String, ? extends @Nullable Object> sent,
            boolean partial) {
        Map<String, Object> merged = stored;
        for (Map.Entry<String, ? extends @Nullable Object> attribute : sent.entrySet()) {
            String name = attribute.getKey();
            Object old = stored.get(name);
            Object value = attribute.getValue();
            Attribute declared =
                    old == null || type == null ? null : type.attributes().get(name);
            if (partial && declared != null && declared.is(Attribute.Trait.APPEND_ON_PARTIAL_UPDATE)) {
                value = appended(old, value, declared.is(Attribute.Trait.SET));
            }
            if (Objects.equals(old, value)
                    || (declared != null && declared.is(Attribute.Trait.SET) && sameElements(old, value))) {
                continue;
            }
            if (merged == stored) {
                merged = new LinkedHashMap<>(stored);
            }
            if (value == null) {
                merged.remove(name);
            } else {
                merged.put(name, value);
            }
        }
        return merged;
    }

    private static boolean sameElements(@Nullable Object one, @Nullable Object other) {
        return one instanceof List<?> first
                && other instanceof List<?> second
                && new HashSet<>(first).equals(new HashSet<>(second));
    }

    private static @Nullable Object appended(@Nullable Object old, @Nullable Object value, boolean distinct) {
        if (old instanceof List<?> first && value instanceof List<?> second) {
            Stream<Object> all = Stream.concat(first.stream(), second.stream());
            return (distinct ? all.distinct() : all).toList();
        }
        if (old instanceof Map<?, ?> first && value instanceof Map<?, ?> second) {
            Map<Object, Object> all = new LinkedHashMap<>(first);
            all.putAll(second);
            return all;
        }
        return value;
    }

    /** The attribute's value if it is text. */
    static @Nullable String text(Map<String, ? extends @Nullable Object> attributes, String name) {
        return attributes.get(name) instanceof String text ? text : null;
    }
}
