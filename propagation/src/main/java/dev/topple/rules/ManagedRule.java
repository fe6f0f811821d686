package dev.topple.rules;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterators;
import dev.topple.graph.Node;
import dev.topple.model.type.EntityType;
import dev.topple.model.type.Model;
import dev.topple.model.type.Role;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Deletes a managed entity that loses the last link that keeps it. */
record ManagedRule(Role role, String targetType, Map<String, List<Role>> keptBy) implements DeleteRule {
    static Stream<DeleteRule> of(EntityType type, Model model) {
        return type.ends().values().stream().flatMap(end -> {
            List<EntityType> kept = DeleteRules.family(model, end.farType())
                    .filter(far -> far.lifecycle().keptBy().contains(end.role().opposite()))
                    .toList();
            return kept.isEmpty()
                    ? Stream.empty()
                    : Stream.of(new ManagedRule(
                            end.role(),
                            DeleteRules.mostGeneral(kept),
                            kept.stream()
                                    .collect(ImmutableMap.toImmutableMap(
                                            EntityType::name,
                                            far -> far.lifecycle().keptBy()))));
        });
    }

    @Override
    public String name() {
        return "managed";
    }

    @Override
    public String via() {
        return role.kind();
    }

    @Override
    public Iterator<Node> reach(Node deleted, Walk walk) {
        return Iterators.filter(walk.linked(deleted, role), far -> {
            List<Role> keeping = keptBy.get(far.typeName());
            return keeping != null && walk.cutsAll(far, keeping);
        });
    }
}
