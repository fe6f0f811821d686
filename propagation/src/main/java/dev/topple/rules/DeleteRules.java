package dev.topple.rules;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.topple.graph.Node;
import dev.topple.model.type.End;
import dev.topple.model.type.EntityType;
import dev.topple.model.type.Model;
import dev.topple.model.type.Role;
import dev.topple.order.ParentType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** The rules of each type, worked out once from the model. */
public final class DeleteRules {
    /** In the order in which a walk tries them, which decides the rule that an entity is reported under. */
    private static final ImmutableList<BiFunction<EntityType, Model, Stream<DeleteRule>>> KINDS = ImmutableList.of(
            LinkRule::owned,
            LinkRule::propagateDelete,
            LinkRule::inverseComposite,
            LinkRule::cascadeRule,
            ChildRule::of,
            ManagedRule::of);

    private final Model model;
    private final Map<String, List<DeleteRule>> byType = new HashMap<>();
    private final Map<String, List<ParentType>> parentTypes = new HashMap<>();
    private final SetMultimap<String, Role> takenThrough = LinkedHashMultimap.create();
    private final List<DeleteRule> ofUnknownType;
    private final String fingerprint;

    public DeleteRules(Model model, List<DeleteProcessor> processors) {
        this.model = model;
        List<DeleteRule> inCode = processors.stream()
                .<DeleteRule>map(processor -> new ProcessorRule(processor, processor.name(), model))
                .toList();
        List<DeleteRule> byLinkAlone = new ArrayList<>();
        Hasher hasher = Hashing.murmur3_128().newHasher();
        for (EntityType type : model.entityTypes().values()) {
            List<DeleteRule> rules = Stream.concat(
                            KINDS.stream().flatMap(kind -> kind.apply(type, model)), inCode.stream())
                    .toList();
            byType.put(type.name(), rules);
            for (DeleteRule rule : rules) {
                hasher.putString(
                                String.join(
                                        "\n",
                                        type.name(),
                                        rule.name(),
                                        rule.via(),
                                        rule.targetType(),
                                        rule.condition(),
                                        ""),
                                UTF_8)
                        .putInt(rule.revision());
                index(type.name(), rule, byLinkAlone);
            }
        }
        ofUnknownType = Stream.concat(byLinkAlone.stream(), inCode.stream()).toList();
        fingerprint = hasher.hash().toString().substring(0, 12);
    }

    private void index(String typeName, DeleteRule rule, List<DeleteRule> byLinkAlone) {
        if (rule instanceof ChildRule children) {
            children.byChildType()
                    .forEach((child, parent) -> parentTypes
                            .computeIfAbsent(child, unused -> new ArrayList<>())
                            .add(parent));
        } else if (rule instanceof LinkRule link) {
            link.farTypes()
                    .forEach(far -> takenThrough.put(far, link.end().role().opposite()));
        }
        End end =
                rule instanceof LinkRule link ? link.end() : rule instanceof ManagedRule managed ? managed.end() : null;
        if (end != null && declares(typeName, end)) {
            byLinkAlone.add(rule);
        }
    }

    /** Whether the type has the end itself, and not from a supertype. */
    private boolean declares(String typeName, End end) {
        End back =
                requireNonNull(model.find(end.farType())).ends().get(end.role().opposite());
        return back != null && back.farType().equals(typeName);
    }

    public Model model() {
        return model;
    }

    /** A stored type that the model no longer has gets the processors, and the rules that hold for any entity with a given link. */
    public List<DeleteRule> of(String typeName) {
        return byType.getOrDefault(typeName, ofUnknownType);
    }

    /** Changes whenever a rule does. */
    public String fingerprint() {
        return fingerprint;
    }

    /** The types whose entities take those of this type by name. */
    public List<ParentType> parentTypes(String typeName) {
        return parentTypes.getOrDefault(typeName, List.of());
    }

    /** The roles in which an entity of this type may be linked to one whose delete always takes it. */
    public Set<Role> takenThrough(String typeName) {
        return Collections.unmodifiableSet(takenThrough.get(typeName));
    }

    /** Whether deleting an entity of the first type always deletes one of the second that it has in this role. */
    public boolean follows(String typeName, Role role, String farTypeName, boolean cascade) {
        EntityType far = model.find(farTypeName);
        return far != null
                && of(typeName).stream().anyMatch(rule -> (cascade || rule.alwaysHolds()) && rule.follows(role, far));
    }

    static Stream<EntityType> family(Model model, String typeName) {
        EntityType type = model.find(typeName);
        return type == null ? Stream.empty() : type.family().stream().map(model.entityTypes()::get);
    }

    /** The type of the entity at a link's far end. If the model no longer has it, the link shows that it is what the end asks for. */
    static EntityType typeAt(End end, Node far, Model model) {
        EntityType type = model.find(far.typeName());
        return type != null ? type : requireNonNull(model.find(end.farType()));
    }

    static String mostGeneral(List<EntityType> types) {
        return Collections.min(
                        types, Comparator.comparing(type -> type.ancestors().size()))
                .name();
    }
}
