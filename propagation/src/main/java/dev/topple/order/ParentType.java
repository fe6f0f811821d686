package dev.topple.order;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Streams;
import dev.topple.graph.GraphState;
import dev.topple.graph.GraphStore;
import dev.topple.graph.Node;
import dev.topple.graph.QualifiedName;
import dev.topple.model.type.Role;
import java.util.List;
import java.util.Set;

/**
 * Says that entities of {@code typeName} take those of one child type by name. A name does not outweigh a link: the
 * table {@code shop.eu.orders} fits the database {@code shop}, but is not its child while it is linked to {@code shop.eu}.
 *
 * @param peers all the types that have this rule. A link to any of them counts.
 * @param parentRoles the child's roles that lead to its owner or container
 */
public record ParentType(String typeName, String separator, Set<String> peers, List<Role> parentRoles) {
    /** A name's parents are looked for at this many separators, which no real name comes near. */
    private static final int MAX_PARENTS = 16;

    /** The names of those that a stored child belongs to by link. */
    public Set<String> linkedParents(GraphStore graph, Node child) {
        return parentRoles.stream()
                .flatMap(role -> Streams.stream(graph.links(child.guid(), role)))
                .filter(link -> !link.other().equals(child.guid()))
                .map(link -> graph.node(link.other()))
                .filter(parent -> parent != null && peers.contains(parent.typeName()))
                .map(Node::name)
                .collect(toSet());
    }

    /** Whether the child's links leave it to a parent whose name fits. */
    public static boolean mayTake(String parentName, Set<String> linkedParents) {
        return linkedParents.stream().allMatch(parentName::equals);
    }

    /**
     * Whether a live parent with a longer name fits the child too. For a child with no link to a parent, that is the better
     * guess: {@code shop.eu.orders} is in {@code shop.eu} if there is such a database, and not in {@code shop}.
     */
    public boolean hasCloserParent(GraphState state, String childName, String parentName) {
        return QualifiedName.of(childName).parents(separator, MAX_PARENTS).stream()
                .filter(name -> name.length() > parentName.length())
                .anyMatch(name -> peers.stream()
                        .anyMatch(peer -> state.names().get(peer, name).holder() != null));
    }

    /** The names of the parents that would take this child, the shortest first. */
    public List<String> namesFor(String childName, Set<String> linkedParents) {
        List<String> fitting = QualifiedName.of(childName).parents(separator, MAX_PARENTS);
        return linkedParents.isEmpty()
                ? fitting
                : fitting.stream().filter(name -> mayTake(name, linkedParents)).toList();
    }
}
