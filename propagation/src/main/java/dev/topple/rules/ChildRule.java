package dev.topple.rules;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterators;
import dev.topple.graph.GraphState;
import dev.topple.graph.Node;
import dev.topple.graph.QualifiedName;
import dev.topple.model.type.End;
import dev.topple.model.type.EntityType;
import dev.topple.model.type.Lifecycle;
import dev.topple.model.type.Model;
import dev.topple.model.type.Role;
import dev.topple.order.ParentType;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Deletes the entities that are named after the deleted one, unless they belong to another of its kind: by a
 * link, or, if they have none, by a longer name that fits too.
 *
 * @param byChildType the rule as each type of child sees it
 */
record ChildRule(String targetType, String separator, Map<String, ParentType> byChildType) implements DeleteRule {
    static Stream<DeleteRule> of(EntityType type, Model model) {
        return type.lifecycle().children().stream().map(rule -> of(type, rule, model));
    }

    private static DeleteRule of(EntityType type, Lifecycle.Children rule, Model model) {
        Set<String> peers = model.entityTypes().values().stream()
                .filter(each -> each.lifecycle().children().contains(rule))
                .map(EntityType::name)
                .collect(ImmutableSet.toImmutableSet());
        return new ChildRule(
                rule.childType(),
                rule.separator(),
                DeleteRules.family(model, rule.childType())
                        .collect(ImmutableMap.toImmutableMap(
                                EntityType::name,
                                child -> new ParentType(
                                        type.name(), rule.separator(), peers, parentRoles(child, peers, model)))));
    }

    private static List<Role> parentRoles(EntityType child, Set<String> parentTypes, Model model) {
        return child.ends().values().stream()
                .filter(end -> end.leadsToParent()
                        && parentTypes.stream().anyMatch(parent -> model.isA(parent, end.farType())))
                .map(End::role)
                .toList();
    }

    @Override
    public String name() {
        return "child";
    }

    @Override
    public String via() {
        return separator;
    }

    /** The second revision needs equal namespaces, and yields to another parent. */
    @Override
    public int revision() {
        return 2;
    }

    @Override
    public Iterator<Node> reach(Node deleted, Walk walk) {
        QualifiedName parent = QualifiedName.of(deleted.name());
        return Iterators.filter(
                walk.named(byChildType.keySet(), parent.stem() + separator),
                child -> parent.hasChild(child.name(), separator) && mayTake(deleted, child, walk.state()));
    }

    private boolean mayTake(Node deleted, Node child, GraphState state) {
        ParentType parent = requireNonNull(byChildType.get(child.typeName()));
        Set<String> linked = parent.linkedParents(state.graph(), child);
        return linked.isEmpty()
                ? !parent.hasCloserParent(state, child.name(), deleted.name())
                : ParentType.mayTake(deleted.name(), linked);
    }
}
