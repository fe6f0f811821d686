package dev.topple.rules;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterators;
import dev.topple.graph.Node;
import dev.topple.model.type.End;
import dev.topple.model.type.EntityType;
import dev.topple.model.type.Model;
import dev.topple.model.type.Role;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/** The four rules that delete whatever stands at the far end of a link. They differ in where they are declared. */
record LinkRule(String name, End end, String targetType, Set<String> farTypes, Model model) implements DeleteRule {
    private static final String OWNED = "owned";

    static Stream<DeleteRule> owned(EntityType type, Model model) {
        return along(type, model, OWNED, (end, far) -> end.is(End.Trait.OWNS));
    }

    static Stream<DeleteRule> propagateDelete(EntityType type, Model model) {
        return along(type, model, "propagateDelete", (end, far) -> end.is(End.Trait.PROPAGATES_DELETE));
    }

    static Stream<DeleteRule> inverseComposite(EntityType type, Model model) {
        return along(
                type,
                model,
                "inverseComposite",
                (end, far) -> far.has(end.role().opposite(), End.Trait.INVERSE_COMPOSITE));
    }

    static Stream<DeleteRule> cascadeRule(EntityType type, Model model) {
        return type.lifecycle().cascades().stream()
                .flatMap(rule -> along(type, model, "cascadeRule", (end, far) -> far.isA(rule.targetType())));
    }

    private static Stream<DeleteRule> along(
            EntityType type, Model model, String name, BiPredicate<End, EntityType> deletes) {
        return type.ends().values().stream().flatMap(end -> {
            List<EntityType> far = DeleteRules.family(model, end.farType())
                    .filter(each -> deletes.test(end, each))
                    .toList();
            return far.isEmpty()
                    ? Stream.empty()
                    : Stream.of(new LinkRule(
                            name,
                            end,
                            DeleteRules.mostGeneral(far),
                            far.stream().map(EntityType::name).collect(ImmutableSet.toImmutableSet()),
                            model));
        });
    }

    @Override
    public String via() {
        return end.role().kind();
    }

    /** The second revision also takes entities whose type has left the model. */
    @Override
    public int revision() {
        return 2;
    }

    @Override
    public Iterator<Node> reach(Node deleted, Walk walk) {
        return Iterators.filter(
                walk.linked(deleted, end.role()),
                far -> farTypes.contains(DeleteRules.typeAt(end, far, model).name()));
    }

    @Override
    public boolean follows(Role linkRole, EntityType far) {
        return end.role().equals(linkRole) && farTypes.contains(far.name());
    }

    @Override
    public boolean alwaysHolds() {
        return name.equals(OWNED);
    }
}
