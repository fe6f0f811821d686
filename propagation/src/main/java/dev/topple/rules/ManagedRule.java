package dev.topple.rules;

import com.google.common.collect.Iterators;
import dev.topple.graph.Node;
import dev.topple.model.type.End;
import dev.topple.model.type.EntityType;
import dev.topple.model.type.Lifecycle;
import dev.topple.model.type.Model;
import dev.topple.model.type.Role;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** Deletes a managed entity that loses the last link that keeps it. */
record ManagedRule(End end, String targetType, String condition, Model model) implements DeleteRule {
    static Stream<DeleteRule> of(EntityType type, Model model) {
        return type.ends().values().stream().flatMap(end -> {
            Role back = end.role().opposite();
            List<EntityType> kept = DeleteRules.family(model, end.farType())
                    .filter(far -> far.lifecycle().keptBy().contains(back)
                            || far.lifecycle().otherwiseKeptBy().contains(back))
                    .toList();
            boolean always =
                    kept.stream().allMatch(far -> far.lifecycle().keptBy().contains(back));
            return kept.isEmpty()
                    ? Stream.empty()
                    : Stream.of(new ManagedRule(end, DeleteRules.mostGeneral(kept), always ? "" : "otherwise", model));
        });
    }

    @Override
    public String name() {
        return Keepers.RULE;
    }

    @Override
    public String via() {
        return end.role().kind();
    }

    /** The second revision spares what a message reports, and knows {@code otherwiseKeptBy}. */
    @Override
    public int revision() {
        return 2;
    }

    @Override
    public Iterator<Node> reach(Node deleted, Walk walk) {
        Role back = end.role().opposite();
        return Iterators.filter(walk.linked(deleted, end.role()), far -> {
            Lifecycle lifecycle = DeleteRules.typeAt(end, far, model).lifecycle();
            List<Role> keeping = Keepers.rolesOf(walk.state().graph(), far.guid(), lifecycle);
            return keeping.contains(back) && walk.cutsAll(far, keeping);
        });
    }
}
