package dev.topple.model.entity;

import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The identity of an entity, cascade or event. Guids sort as their text does. */
public record Guid(long high, long low) implements Comparable<Guid> {
    private static final Pattern UUID_TEXT = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    /** Null unless the text is a UUID. */
    public static @Nullable Guid parse(@Nullable String text) {
        if (text == null || text.length() != 36 || !UUID_TEXT.matcher(text).matches()) {
            return null;
        }
        return of(UUID.fromString(text));
    }

    public static Guid of(UUID uuid) {
        return new Guid(uuid.getMostSignificantBits(), uuid.getLeastSignificantBits());
    }

    @Override
    public int compareTo(Guid other) {
        return high != other.high ? Long.compareUnsigned(high, other.high) : Long.compareUnsigned(low, other.low);
    }

    @Override
    public String toString() {
        return new UUID(high, low).toString();
    }
}
