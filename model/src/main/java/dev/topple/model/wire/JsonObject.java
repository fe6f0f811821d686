package dev.topple.model.wire;

import com.google.common.base.Ascii;
import com.google.common.primitives.Longs;
import dev.topple.model.hook.Reference;
import dev.topple.model.hook.Refusal;
import dev.topple.model.hook.Refusal.Reason;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Typed access to a parsed JSON object. A field of the wrong kind is a {@link Refusal} that names it. */
public record JsonObject(Map<String, @Nullable Object> fields) {
    @SuppressWarnings("unchecked") // The keys of a JSON object are strings.
    public static JsonObject of(@Nullable Object value) {
        if (value instanceof Map<?, ?> map) {
            return new JsonObject((Map<String, @Nullable Object>) map);
        }
        throw new Refusal(Reason.MALFORMED_MESSAGE, "", "expected an object, found " + describe(value) + ".");
    }

    /** A value in a few words, for an error. */
    public static String describe(@Nullable Object value) {
        if (value instanceof Map<?, ?> || value instanceof Reference) {
            return "an object";
        }
        if (value instanceof List<?>) {
            return "a list";
        }
        String text = Ascii.truncate(String.valueOf(value), 80, "...");
        return value instanceof String ? '"' + text + '"' : text;
    }

    public boolean has(String name) {
        return fields.get(name) != null;
    }

    public @Nullable String optionalText(String name) {
        Object value = fields.get(name);
        if (value == null || value instanceof String) {
            return (String) value;
        }
        if (value instanceof Long number) {
            return number.toString();
        }
        throw expected(name, "text");
    }

    public String text(String name) {
        String text = optionalText(name);
        if (text == null || text.isEmpty()) {
            throw expected(name, "text");
        }
        return text;
    }

    public long number(String name, long fallback) {
        Object value = fields.get(name);
        Object number = value instanceof String text ? Longs.tryParse(text) : value;
        if (number instanceof Long whole) {
            return whole;
        }
        if (value == null) {
            return fallback;
        }
        throw expected(name, "a whole number");
    }

    public boolean flag(String name, boolean fallback) {
        Object value = fields.get(name);
        if (value == null) {
            return fallback;
        }
        return switch (Ascii.toLowerCase(value.toString())) {
            case "true" -> true;
            case "false" -> false;
            default -> throw expected(name, "true or false");
        };
    }

    /** One of an enum's names, in any case. */
    public <E extends Enum<E>> @Nullable E choice(String name, Class<E> choices) {
        String text = optionalText(name);
        if (text == null) {
            return null;
        }
        return EnumSet.allOf(choices).stream()
                .filter(choice -> Ascii.equalsIgnoreCase(choice.name(), text))
                .findFirst()
                .orElseThrow(() -> expected(name, "one of " + EnumSet.allOf(choices)));
    }

    /** The fields of the object under {@code name}; none if it is absent or null. */
    public Map<String, @Nullable Object> map(String name) {
        return has(name) ? object(name, JsonObject::fields) : Collections.emptyMap();
    }

    public <T> T object(String name, Function<JsonObject, T> reader) {
        try {
            return reader.apply(of(fields.get(name)));
        } catch (Refusal e) {
            throw e.within(name);
        }
    }

    /** Reads each object of a list with its index; none if the list is absent or null. */
    public <T> List<T> objects(String name, BiFunction<JsonObject, Integer, T> reader) {
        if (!has(name)) {
            return List.of();
        }
        if (!(fields.get(name) instanceof List<?> elements)) {
            throw expected(name, "a list");
        }
        List<T> read = new ArrayList<>(elements.size());
        for (Object element : elements) {
            try {
                read.add(reader.apply(of(element), read.size()));
            } catch (Refusal e) {
                throw e.within(name + "[" + read.size() + "]");
            }
        }
        return read;
    }

    Refusal expected(String name, String what) {
        return new Refusal(
                Reason.MALFORMED_MESSAGE,
                name,
                "expected " + what + ", found " + (fields.containsKey(name) ? describe(fields.get(name)) : "nothing")
                        + ".");
    }
}
