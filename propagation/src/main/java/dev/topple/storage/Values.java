package dev.topple.storage;

import static com.google.common.base.Preconditions.checkArgument;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Stores attribute values. Each is a tag and then its content: 0 null, 1 false, 2 true, 3 a zigzag number, 4 text, 5 a
 * decimal as text, 6 a count and that many values, 7 a count and that many pairs of text and value.
 */
public final class Values {
    private static final int MAX_DEPTH = 2000;

    private Values() {}

    public static void write(Encoder out, @Nullable Object value) {
        if (value instanceof String text) {
            out.octet(4).text(text);
        } else if (value instanceof Long number) {
            out.octet(3).number((number << 1) ^ (number >> 63));
        } else if (value instanceof Boolean flag) {
            out.octet(flag ? 2 : 1);
        } else if (value instanceof Map<?, ?> map) {
            writeMap(out.octet(7), map);
        } else if (value instanceof List<?> list) {
            out.octet(6).number(list.size());
            list.forEach(element -> write(out, element));
        } else if (value instanceof Integer number) {
            write(out, number.longValue());
        } else if (value instanceof Number number) {
            out.octet(5).text(number.toString());
        } else {
            checkArgument(value == null, "Cannot store %s", value);
            out.octet(0);
        }
    }

    public static void writeMap(Encoder out, Map<?, ?> map) {
        out.number(map.size());
        map.forEach((name, value) -> write(out.text(String.valueOf(name)), value));
    }

    public static Map<String, Object> readMap(Decoder in) {
        return readMap(in, 0);
    }

    private static Map<String, Object> readMap(Decoder in, int depth) {
        int size = in.length();
        if (size == 0) {
            return Map.of();
        }
        Map<String, Object> map = new LinkedHashMap<>();
        for (int i = 0; i < size; i++) {
            map.put(in.text(), read(in, depth));
        }
        return map;
    }

    private static @Nullable Object read(Decoder in, int depth) {
        if (depth > MAX_DEPTH) {
            throw Decoder.damaged("its values nest without end");
        }
        return switch (in.octet()) {
            case 0 -> null;
            case 1 -> false;
            case 2 -> true;
            case 3 -> {
                long zigzag = in.number();
                yield (zigzag >>> 1) ^ -(zigzag & 1);
            }
            case 4 -> in.text();
            case 5 -> decimal(in.text());
            case 6 -> {
                List<@Nullable Object> list = new ArrayList<>();
                for (int left = in.length(); left > 0; left--) {
                    list.add(read(in, depth + 1));
                }
                yield list;
            }
            case 7 -> readMap(in, depth + 1);
            default -> throw Decoder.damaged("a value has an unknown tag");
        };
    }

    private static BigDecimal decimal(String text) {
        try {
            return new BigDecimal(text);
        } catch (NumberFormatException e) {
            throw Decoder.damaged("a decimal is no number");
        }
    }
}
