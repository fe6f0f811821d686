package dev.topple.rules;

import com.google.common.collect.Iterators;
import dev.topple.graph.Node;
import dev.topple.graph.QualifiedName;
import dev.topple.model.type.EntityType;
import dev.topple.model.type.Model;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** Deletes the entities that are named after the deleted one, linked or not. */
record ChildRule(String targetType, List<String> childTypes, String separator) implements DeleteRule {
    static Stream<DeleteRule> of(EntityType type, Model model) {
        return type.lifecycle().children().stream()
                .map(rule -> new ChildRule(
                        rule.childType(),
                        DeleteRules.family(model, rule.childType())
                                .map(EntityType::name)
                                .toList(),
                        rule.separator()));
    }

    @Override
    public String name() {
        return "child";
    }

    @Override
    public String via() {
        return separator;
    }

    @Override
    public Iterator<Node> reach(Node deleted, Walk walk) {
        QualifiedName parent = QualifiedName.of(deleted.name());
        return Iterators.filter(
                walk.named(childTypes, parent.stem() + separator), child -> parent.hasChild(child.name(), separator));
    }
}
