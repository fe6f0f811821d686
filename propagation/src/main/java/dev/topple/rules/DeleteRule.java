package dev.topple.rules;

import dev.topple.graph.Node;
import dev.topple.model.type.EntityType;
import dev.topple.model.type.Role;
import java.util.Iterator;

/** One way in which deleting an entity of some type deletes others. To add a kind of rule, list it in {@link DeleteRules}. */
public interface DeleteRule {
    /** The {@code rule} of a delete event. */
    String name();

    /** The {@code via} of a delete event. */
    String via();

    /** The type of what it deletes. */
    String targetType();

    /** Goes into the rules' fingerprint. Raise it whenever a change of the code changes what this kind of rule deletes. */
    int revision();

    /** Tells apart, in the fingerprint, rules that agree in all the above. */
    default String condition() {
        return "";
    }

    /** What goes with {@code deleted}. It is read lazily, while the walk goes on. */
    Iterator<Node> reach(Node deleted, Walk walk);

    /** Whether it always deletes the far end of a link in this role, if that is of the given type. */
    default boolean follows(Role role, EntityType far) {
        return false;
    }

    /** Whether it holds for a delete with {@code "cascade": false}. */
    default boolean alwaysHolds() {
        return false;
    }
}
