package dev.topple.binding;

import com.google.common.base.Utf8;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.model.hook.Reference;
import dev.topple.model.hook.Refusal;
import dev.topple.model.hook.Refusal.Reason;
import dev.topple.model.type.EntityType;
import dev.topple.model.type.Model;
import dev.topple.model.type.Spelling;
import dev.topple.model.wire.JsonObject;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Checks the types and the names that a message gives. */
public final class Names {
    /** In characters. An event holds a name up to four times, and must fit a record. */
    public static final int MAX_LENGTH = 65_536;

    private Names() {}

    @CanIgnoreReturnValue
    public static EntityType type(Model model, String typeName) {
        EntityType type = model.find(typeName);
        if (type == null) {
            throw new Refusal(
                    Reason.UNKNOWN_TYPE,
                    "typeName",
                    "the model has "
                            + Spelling.unknown(
                                    "type", typeName, model.entityTypes().keySet()));
        }
        return type;
    }

    /** The text of a unique attribute's value. */
    public static String of(String attribute, @Nullable Object value) {
        if (!(value instanceof String || value instanceof Number || value instanceof Boolean)
                || value.toString().isEmpty()) {
            throw new Refusal(
                    Reason.INVALID_ATTRIBUTE, attribute, "expected a name, found " + JsonObject.describe(value) + ".");
        }
        String name = value.toString();
        if (name.length() > MAX_LENGTH) {
            throw new Refusal(Reason.TOO_LARGE, attribute, "a name may have at most " + MAX_LENGTH + " characters.");
        }
        try {
            // Half a surrogate pair would be stored as '?', and so be taken for another name.
            int unused = Utf8.encodedLength(name);
        } catch (IllegalArgumentException e) {
            throw new Refusal(Reason.INVALID_ATTRIBUTE, attribute, "the name is not valid Unicode.", e);
        }
        return name;
    }

    /** The values that a reference gives for the type's unique attributes, in the type's order. At least one. */
    public static Map<String, String> unique(EntityType type, Reference reference) {
        Map<String, String> given = new LinkedHashMap<>(2);
        for (String attribute : type.uniqueAttributes()) {
            Object value = reference.uniqueAttributes().get(attribute);
            if (value != null) {
                given.put(attribute, of(attribute, value));
            }
        }
        if (given.isEmpty()) {
            throw new Refusal(
                    Reason.BAD_REFERENCE,
                    "uniqueAttributes",
                    "give one of " + type.uniqueAttributes() + ", which identify a " + type.name() + ".");
        }
        return given;
    }
}
