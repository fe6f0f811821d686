package dev.topple.binding;

import static java.util.stream.Collectors.toCollection;

import dev.topple.model.hook.Reference;
import dev.topple.model.hook.Refusal;
import dev.topple.model.hook.Refusal.Reason;
import dev.topple.model.type.Attribute;
import dev.topple.model.type.DataType;
import dev.topple.model.type.Model;
import dev.topple.model.type.StructType;
import dev.topple.model.wire.JsonObject;
import dev.topple.model.wire.ReferenceFormat;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Checks a value against its declared type, and finds the references within it. */
final class ValueChecker {
    /** Decides what stands in a value in place of a reference. */
    interface References {
        /** Returns null to leave the reference as it was sent. */
        @Nullable
        Target bind(@Nullable Attribute structField, Object value);
    }

    private final Model model;

    private final boolean versionOne;

    ValueChecker(Model model, boolean versionOne) {
        this.versionOne = versionOne;
        this.model = model;
    }

    /** Returns the value as it will be stored. */
    @Nullable
    Object check(DataType type, @Nullable Attribute field, @Nullable Object value, References references) {
        if (value == null) {
            return null;
        }
        if (type instanceof DataType.Primitive primitive) {
            require(Primitives.fits(primitive, value), "a value of type " + primitive.typeName(), value);
            return plain(value);
        }
        if (type instanceof DataType.EnumOf choices) {
            Object given = versionOne && value instanceof Map<?, ?> element ? element.get("value") : value;
            boolean byName =
                    given instanceof String text && choices.values().stream().anyMatch(text::equalsIgnoreCase);
            require(
                    byName
                            || (versionOne
                                    && given instanceof Long ordinal
                                    && choices.ordinals().contains(ordinal)),
                    "one of " + choices.values(),
                    value);
            return plain(value);
        }
        if (type instanceof DataType.ReferenceTo) {
            Target target = references.bind(field, value);
            return target != null ? target : plain(value);
        }
        if (type instanceof DataType.ArrayOf array) {
            require(value instanceof List<?>, "a list", value);
            List<@Nullable Object> checked = new ArrayList<>();
            for (Object element : (List<?>) value) {
                checked.add(
                        within("[" + checked.size() + "]", () -> check(array.element(), field, element, references)));
            }
            return checked;
        }
        require(value instanceof Map<?, ?>, "an object", value);
        Map<String, @Nullable Object> given = JsonObject.of(value).fields();
        if (type instanceof DataType.MapOf map) {
            return transform(given, (key, entry) -> check(map.value(), field, entry, references));
        }
        return struct(model.struct(((DataType.StructOf) type).typeName()), given, references);
    }

    /** A struct is {@code {"typeName", "attributes"}}, or a plain map of its fields. */
    private Map<String, @Nullable Object> struct(
            StructType type, Map<String, @Nullable Object> given, References references) {
        if (given.get("attributes") instanceof Map<?, ?>
                && (given.containsKey("typeName") || !type.fields().containsKey("attributes"))) {
            return transform(
                    given,
                    (key, entry) -> key.equals("attributes")
                            ? fields(type, JsonObject.of(entry).fields(), references)
                            : plain(entry));
        }
        return fields(type, given, references);
    }

    private Map<String, @Nullable Object> fields(
            StructType type, Map<String, @Nullable Object> given, References references) {
        for (Attribute field : type.fields().values()) {
            if (field.is(Attribute.Trait.MANDATORY) && given.get(field.name()) == null) {
                throw missing(type.name(), field.name());
            }
        }
        return transform(given, (name, value) -> {
            Attribute field = type.fields().get(name);
            return field == null ? plain(value) : check(field.type(), field, value, references);
        });
    }

    /** A value that no declaration describes. A V1 message may have references in it, which are kept as they were sent. */
    static @Nullable Object plain(@Nullable Object value) {
        if (value instanceof String || value instanceof Long) {
            return value;
        }
        if (value instanceof Reference reference) {
            return ReferenceFormat.fields(reference);
        }
        if (value instanceof List<?> list) {
            return list.stream().map(ValueChecker::plain).collect(toCollection(ArrayList::new));
        }
        if (value instanceof Integer number) {
            return number.longValue();
        }
        return value instanceof Map<?, ?>
                ? transform(JsonObject.of(value).fields(), (key, entry) -> plain(entry))
                : value;
    }

    static Refusal missing(String typeName, String attribute) {
        return new Refusal(Reason.MISSING_ATTRIBUTE, attribute, "a " + typeName + " must have this attribute.");
    }

    private static Map<String, @Nullable Object> transform(
            Map<String, @Nullable Object> given, BiFunction<String, @Nullable Object, @Nullable Object> check) {
        Map<String, @Nullable Object> checked = new LinkedHashMap<>();
        given.forEach((key, value) -> checked.put(key, within(key, () -> check.apply(key, value))));
        return checked;
    }

    private static @Nullable Object within(String place, Supplier<@Nullable Object> check) {
        try {
            return check.get();
        } catch (Refusal e) {
            throw e.within(place);
        }
    }

    private static void require(boolean fits, String expected, Object value) {
        if (!fits) {
            throw new Refusal(
                    Reason.INVALID_ATTRIBUTE,
                    "",
                    "expected " + expected + ", found " + JsonObject.describe(value) + ".");
        }
    }
}
