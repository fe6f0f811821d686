package dev.topple.binding;

import com.google.common.base.Ascii;
import dev.topple.model.type.DataType;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;

/** Which values pass for a primitive type. These are the ones that Atlas would coerce; they are stored as sent. */
final class Primitives {
    private static final int MAX_NUMBER_LENGTH = 1000;

    private Primitives() {}

    static boolean fits(DataType.Primitive type, Object value) {
        return switch (type) {
            case STRING -> true;
            case BOOLEAN ->
                value instanceof Boolean
                        || (value instanceof String text
                                && (Ascii.equalsIgnoreCase(text, "true") || Ascii.equalsIgnoreCase(text, "false")));
            case BYTE -> isWithin(value, Byte.MIN_VALUE, Byte.MAX_VALUE);
            case SHORT -> isWithin(value, Short.MIN_VALUE, Short.MAX_VALUE);
            case INT -> isWithin(value, Integer.MIN_VALUE, Integer.MAX_VALUE);
            case LONG -> isWithin(value, Long.MIN_VALUE, Long.MAX_VALUE);
            case FLOAT, DOUBLE, BIGINTEGER, BIGDECIMAL -> number(value) != null;
            case DATE ->
                isWithin(value, Long.MIN_VALUE, Long.MAX_VALUE) || (value instanceof String text && isDate(text));
        };
    }

    private static boolean isWithin(Object value, long min, long max) {
        if (value instanceof Long whole) {
            return whole >= min && whole <= max;
        }
        BigDecimal number = number(value);
        return number != null
                && number.compareTo(BigDecimal.valueOf(min)) >= 0
                && number.compareTo(BigDecimal.valueOf(max)) <= 0;
    }

    private static @Nullable BigDecimal number(Object value) {
        if (!(value instanceof Number || value instanceof String)
                || value.toString().length() > MAX_NUMBER_LENGTH) {
            return null;
        }
        try {
            return new BigDecimal(value.toString());
        } catch (NumberFormatException e) {
            return null;
        }
    }

    private static boolean isDate(String text) {
        try {
            return text.isEmpty() || OffsetDateTime.parse(text).getYear() >= 0;
        } catch (DateTimeParseException e) {
            return false;
        }
    }
}
