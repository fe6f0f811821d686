package dev.topple.binding;

import dev.topple.model.hook.Reference;
import dev.topple.model.type.End;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A checked reference.
 *
 * @param ends those through which it may link: one, unless several relationships fit and the message names none
 * @param write set if it points at an entity of the same message
 */
public record Target(
        Reference reference, List<End> ends, @Nullable Write write) {
    static boolean isLocal(String guid) {
        return guid.startsWith("-");
    }
}
