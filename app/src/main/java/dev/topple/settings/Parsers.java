package dev.topple.settings;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Ints;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Read the text of a setting. Each throws {@link IllegalArgumentException} with what it expected. */
public final class Parsers {
    private static final Pattern QUANTITY = Pattern.compile("(\\d{1,12}) ?([a-zA-Z]*)");
    private static final Pattern ZERO = Pattern.compile("(?i)0+( ?(ms|[smhd]))?");
    private static final Pattern TOPIC = Pattern.compile("[a-zA-Z0-9._-]{1,200}");
    private static final ImmutableMap<String, Long> MILLIS =
            ImmutableMap.of("ms", 1L, "s", 1000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);
    private static final ImmutableMap<String, Long> BYTES =
            ImmutableMap.of("", 1L, "b", 1L, "kib", 1L << 10, "mib", 1L << 20, "gib", 1L << 30);

    private Parsers() {}

    /** As {@link #duration}, for an allowance that may also be none: {@code 0s}, or just {@code 0}. */
    public static Duration durationOrZero(String text) {
        return ZERO.matcher(text).matches() ? Duration.ZERO : duration(text);
    }

    public static Duration duration(String text) {
        long millis = quantity(
                text, MILLIS, Duration.ofDays(36_500).toMillis(), "a time such as 500ms, 30s, 15m, 12h or 30d");
        return Duration.ofMillis(millis);
    }

    static int bytes(String text) {
        return (int) quantity(text, BYTES, 1 << 30, "a size such as 512KiB or 64MiB, up to 1GiB");
    }

    private static long quantity(String text, Map<String, Long> units, long max, String expected) {
        Matcher quantity = QUANTITY.matcher(text);
        Long unit = quantity.matches() ? units.get(Ascii.toLowerCase(quantity.group(2))) : null;
        if (unit == null || Long.parseLong(quantity.group(1)) == 0 || Long.parseLong(quantity.group(1)) > max / unit) {
            throw new IllegalArgumentException(expected);
        }
        return Long.parseLong(quantity.group(1)) * unit;
    }

    static Function<String, Integer> number(int min, int max) {
        return text -> {
            Integer number = Ints.tryParse(text.replace("_", ""));
            checkArgument(number != null && number >= min && number <= max, "a whole number from %s to %s", min, max);
            return number;
        };
    }

    static <E extends Enum<E>> Function<String, E> choice(Class<E> choices) {
        return text -> EnumSet.allOf(choices).stream()
                .filter(choice -> Ascii.equalsIgnoreCase(choice.name(), text))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "one of " + Ascii.toLowerCase(EnumSet.allOf(choices).toString())));
    }

    public static String name(String text) {
        checkArgument(TOPIC.matcher(text).matches(), "a name of letters, digits, '.', '_' and '-'");
        return text;
    }

    static Pattern pattern(String text) {
        try {
            return Pattern.compile(text);
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException("a regular expression (" + e.getDescription() + ")", e);
        }
    }

    /** For a setting that the given word turns off. */
    static <T> Function<String, Optional<T>> unless(String word, Function<String, T> parser) {
        return text -> {
            try {
                return Ascii.equalsIgnoreCase(text, word) ? Optional.empty() : Optional.of(parser.apply(text));
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(e.getMessage() + ", or '" + word + "'", e);
            }
        };
    }
}
