package dev.topple.operation;

import com.google.common.collect.Streams;
import dev.topple.graph.GraphStore;
import dev.topple.graph.Node;
import dev.topple.model.type.EntityType;
import dev.topple.model.type.Role;
import dev.topple.order.ParentType;
import dev.topple.rules.DeleteRules;
import dev.topple.rules.Keepers;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Looks up from a soft-deleted entity, by the links that it had and by its name, to those whose delete would take it. */
final class Ancestry {
    record Name(String typeName, String name) {}

    private final DeleteRules rules;
    private final GraphStore graph;

    Ancestry(DeleteRules rules, GraphStore graph) {
        this.rules = rules;
        this.graph = graph;
    }

    /** Those that a rule on a link leads from, live or not: one list for each role that has any. */
    List<List<Node>> linkedParents(Node node) {
        return rules.takenThrough(node.typeName()).stream()
                .map(role -> linked(node, role)
                        .filter(far -> rules.follows(far.typeName(), role.opposite(), node.typeName(), true))
                        .toList())
                .filter(parents -> !parents.isEmpty())
                .toList();
    }

    /** Those that keep a managed entity, live or not. */
    Stream<Node> keepers(Node node) {
        EntityType type = rules.model().find(node.typeName());
        return type == null
                ? Stream.empty()
                : Keepers.rolesOf(graph, node.guid(), type.lifecycle()).stream().flatMap(role -> linked(node, role));
    }

    /** The names under which an entity would take this one by name. */
    Stream<Name> namedParents(Node node) {
        return namedParents(new Name(node.typeName(), node.name()), parent -> parent.linkedParents(graph, node));
    }

    /** The same for a name alone, of which no link is known. */
    Stream<Name> namedParents(Name name) {
        return namedParents(name, parent -> Set.of());
    }

    private Stream<Name> namedParents(Name child, Function<ParentType, Set<String>> linked) {
        return rules.parentTypes(child.typeName()).stream()
                .flatMap(parent -> parent.namesFor(child.name(), linked.apply(parent)).stream()
                        .map(name -> new Name(parent.typeName(), name)));
    }

    private Stream<Node> linked(Node node, Role role) {
        return Streams.stream(graph.links(node.guid(), role))
                .filter(link -> !link.other().equals(node.guid()))
                .map(link -> graph.node(link.other()))
                .filter(Objects::nonNull);
    }
}
