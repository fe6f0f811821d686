package dev.topple.rules;

import com.google.common.collect.Iterators;
import dev.topple.graph.GraphStore;
import dev.topple.model.entity.Guid;
import dev.topple.model.type.Lifecycle;
import dev.topple.model.type.Role;
import java.util.List;

/** The links that keep a managed entity. A link to the entity itself never does. */
public final class Keepers {
    /** The name of the rule that deletes an entity with the last of them. */
    public static final String RULE = "managed";

    private Keepers() {}

    /** The roles that keep the entity as it is linked now: a process's outputs, or its inputs if it has no output. */
    public static List<Role> rolesOf(GraphStore graph, Guid guid, Lifecycle lifecycle) {
        return lifecycle.otherwiseKeptBy().isEmpty() || hasLink(graph, guid, lifecycle.keptBy())
                ? lifecycle.keptBy()
                : lifecycle.otherwiseKeptBy();
    }

    public static boolean hasLink(GraphStore graph, Guid guid, List<Role> roles) {
        return roles.stream()
                .anyMatch(role -> Iterators.any(
                        graph.links(guid, role), link -> !link.other().equals(guid)));
    }
}
