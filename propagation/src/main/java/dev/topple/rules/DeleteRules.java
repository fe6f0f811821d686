package dev.topple.rules;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableList;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.topple.model.type.EntityType;
import dev.topple.model.type.Model;
import dev.topple.model.type.Role;
import dev.topple.order.Tombstones;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
    private final Map<String, List<Tombstones.ParentType>> parentTypes = new HashMap<>();
    private final List<DeleteRule> processors;
    private final String fingerprint;

    public DeleteRules(Model model, List<DeleteProcessor> processors) {
        this.model = model;
        this.processors = processors.stream()
                .<DeleteRule>map(processor -> new ProcessorRule(processor, processor.name(), model))
                .toList();
        Hasher hasher = Hashing.murmur3_128().newHasher();
        for (EntityType type : model.entityTypes().values()) {
            List<DeleteRule> rules = Stream.concat(
                            KINDS.stream().flatMap(kind -> kind.apply(type, model)), this.processors.stream())
                    .toList();
            byType.put(type.name(), rules);
            for (DeleteRule rule : rules) {
                hasher.putString(String.join("\n", type.name(), rule.name(), rule.via(), rule.targetType(), ""), UTF_8);
                if (rule instanceof ChildRule children) {
                    children.childTypes()
                            .forEach(child -> parentTypes
                                    .computeIfAbsent(child, unused -> new ArrayList<>())
                                    .add(new Tombstones.ParentType(type.name(), children.separator())));
                }
            }
        }
        fingerprint = hasher.hash().toString().substring(0, 12);
    }

    public Model model() {
        return model;
    }

    /** Only the processors, for a stored type that the model no longer has. */
    public List<DeleteRule> of(String typeName) {
        return byType.getOrDefault(typeName, processors);
    }

    /** Changes whenever a rule does. */
    public String fingerprint() {
        return fingerprint;
    }

    /** The types whose entities take those of this type by name. */
    public List<Tombstones.ParentType> parentTypes(String typeName) {
        return parentTypes.getOrDefault(typeName, List.of());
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

    static String mostGeneral(List<EntityType> types) {
        return Collections.min(
                        types, Comparator.comparing(type -> type.ancestors().size()))
                .name();
    }
}
