package dev.topple.model.typedef;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import dev.topple.model.type.Attribute;
import dev.topple.model.type.End;
import dev.topple.model.type.EntityType;
import dev.topple.model.type.Lifecycle;
import dev.topple.model.type.Model;
import dev.topple.model.type.NameFormat;
import dev.topple.model.type.Role;
import dev.topple.model.type.Spelling;
import dev.topple.model.type.StructType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks definitions against each other, and resolves inheritance. */
final class ModelCompiler {
    private static final ImmutableList<String> STANDARD_HEADER =
            ImmutableList.of("name", "description", "owner", "createTime");

    private final Definitions definitions;
    private final Map<String, StructType> structs = new TreeMap<>();
    private final Map<String, List<Definition>> lineages = new TreeMap<>();
    private final Map<String, List<String>> subtypes = new HashMap<>();
    private final Map<String, Map<String, Attribute>> attributes = new TreeMap<>();
    private final EndReader ends;

    ModelCompiler(Definitions definitions) {
        this.definitions = definitions;
        AttributeReader reader = new AttributeReader(definitions);
        for (Definition struct : definitions.all(Category.STRUCT)) {
            structs.put(
                    struct.name(),
                    new StructType(struct.name(), Definitions.within(struct, () -> reader.read(struct))));
        }
        Map<String, Map<String, Attribute>> own = new HashMap<>();
        for (Definition entity : definitions.all(Category.ENTITY)) {
            own.put(entity.name(), Definitions.within(entity, () -> reader.read(entity)));
            lineages.put(entity.name(), Definitions.within(entity, () -> definitions.lineage(entity.name())));
        }
        lineages.forEach((name, lineage) -> {
            Map<String, Attribute> inherited = new LinkedHashMap<>();
            for (Definition ancestor : lineage) {
                inherited.putAll(own.getOrDefault(ancestor.name(), Map.of()));
                subtypes.computeIfAbsent(ancestor.name(), unused -> new ArrayList<>())
                        .add(name);
            }
            attributes.put(name, Collections.unmodifiableMap(inherited));
        });
        ends = new EndReader(definitions, structs, attributes);
    }

    Model compile() {
        Map<String, EntityType> types = new TreeMap<>();
        for (Definition entity : definitions.all(Category.ENTITY)) {
            types.put(entity.name(), Definitions.within(entity, () -> entityType(entity)));
        }
        return new Model(types, structs);
    }

    private EntityType entityType(Definition entity) {
        String name = entity.name();
        List<Definition> lineage = requireNonNull(lineages.get(name));
        Map<String, Attribute> ofType = requireNonNull(attributes.get(name));
        Map<Role, End> byRole = endsOf(lineage);
        Map<String, List<End>> byName = endsByName(byRole.values());
        List<String> unique = namesWith(ofType, Attribute.Trait.UNIQUE)
                .sorted(Comparator.comparing(attribute -> !attribute.equals(EntityType.QUALIFIED_NAME)))
                .toList();
        return new EntityType(
                name,
                lineage.stream().map(Definition::name).collect(ImmutableSet.toImmutableSet()),
                Stream.concat(Stream.of(name), subtypes.getOrDefault(name, List.of()).stream())
                        .distinct()
                        .toList(),
                ofType,
                unique,
                namesWith(ofType, Attribute.Trait.MANDATORY).toList(),
                Streams.concat(
                                unique.stream(),
                                STANDARD_HEADER.stream(),
                                namesWith(ofType, Attribute.Trait.IN_NOTIFICATIONS))
                        .distinct()
                        .toList(),
                byRole,
                byName,
                appendOnlyEnds(entity),
                nameFormat(entity),
                lifecycle(lineage, byRole.values()));
    }

    private static Stream<String> namesWith(Map<String, Attribute> attributes, Attribute.Trait trait) {
        return attributes.values().stream()
                .filter(attribute -> attribute.is(trait))
                .map(Attribute::name);
    }

    private Map<Role, End> endsOf(List<Definition> lineage) {
        Map<Role, End> byRole = new LinkedHashMap<>();
        lineage.forEach(ancestor -> ends.declaredBy(ancestor.name()).forEach(end -> byRole.put(end.role(), end)));
        for (Definition ancestor : lineage) {
            for (String flagged : Fields.texts(ancestor.json(), "inverseComposites")) {
                for (End end : referencesNamed(byRole.values(), flagged)) {
                    Set<End.Trait> traits =
                            Sets.immutableEnumSet(Sets.union(end.traits(), Set.of(End.Trait.INVERSE_COMPOSITE)));
                    byRole.put(
                            end.role(),
                            new End(
                                    end.role(),
                                    end.name(),
                                    end.farType(),
                                    traits,
                                    end.inverse(),
                                    end.renamedAttributes()));
                }
            }
        }
        return Collections.unmodifiableMap(byRole);
    }

    /** Where a relationship and an inherited attribute share a name, messages mean the relationship. */
    private static Map<String, List<End>> endsByName(Collection<End> ends) {
        Map<String, List<End>> byName = ends.stream()
                .filter(end -> !end.name().isEmpty())
                .collect(groupingBy(End::name, LinkedHashMap::new, Collectors.toList()));
        byName.replaceAll((name, sharing) -> {
            List<End> relationships = sharing.stream()
                    .filter(end -> end.is(End.Trait.RELATIONSHIP))
                    .toList();
            return relationships.isEmpty() ? List.copyOf(sharing) : relationships;
        });
        return Collections.unmodifiableMap(byName);
    }

    private static List<End> referencesNamed(Collection<End> ends, String name) {
        List<End> named = ends.stream().filter(end -> end.name().equals(name)).toList();
        if (named.isEmpty()) {
            throw new ModelException("a rule names '" + name + "', which holds no reference to an entity.");
        }
        return named;
    }

    private static Set<String> appendOnlyEnds(Definition entity) {
        String listed = entity.json()
                .path("options")
                .path("appendRelationshipsOnPartialUpdate")
                .asText("");
        return ImmutableSet.copyOf(
                Splitter.on(CharMatcher.anyOf("[]\", ")).omitEmptyStrings().split(listed));
    }

    private static @Nullable NameFormat nameFormat(Definition entity) {
        return Stream.of("attributeDefOverrides", "attributeDefs")
                .flatMap(field -> Fields.list(entity.json(), field).stream())
                .filter(attribute -> attribute.path("name").asText().equals(EntityType.QUALIFIED_NAME)
                        && attribute.hasNonNull("autoComputeFormat"))
                .map(attribute -> NameFormat.of(Fields.text(attribute, "autoComputeFormat")))
                .findFirst()
                .orElse(null);
    }

    private Lifecycle lifecycle(List<Definition> lineage, Collection<End> ends) {
        Set<Lifecycle.Cascade> cascades = new LinkedHashSet<>();
        Set<Lifecycle.Children> children = new LinkedHashSet<>();
        List<Role> keptBy = List.of();
        List<Role> otherwiseKeptBy = List.of();
        for (Definition ancestor : lineage) {
            for (JsonNode rule : Fields.list(ancestor.json(), "associationRules")) {
                if (!Fields.text(rule, "type").equals("DeleteCascadeRule")) {
                    throw new ModelException(Spelling.unknown(
                            "association rule", Fields.text(rule, "type"), List.of("DeleteCascadeRule")));
                }
                String target = entityName(rule, "targetType");
                cascades.add(new Lifecycle.Cascade(rule.path("name").asText(target), target));
            }
            for (JsonNode rule : Fields.list(ancestor.json(), "childRules")) {
                children.add(new Lifecycle.Children(entityName(rule, "childType"), Fields.text(rule, "separator")));
            }
            if (ancestor.json().hasNonNull("managed")) {
                JsonNode managed = ancestor.json().get("managed");
                List<Role> named = rolesNamed(ends, Fields.texts(managed, "keptBy"));
                keptBy = named.isEmpty() ? ends.stream().map(End::role).toList() : named;
                otherwiseKeptBy = rolesNamed(ends, Fields.texts(managed, "otherwiseKeptBy"));
            }
        }
        return new Lifecycle(List.copyOf(cascades), List.copyOf(children), keptBy, otherwiseKeptBy);
    }

    private static List<Role> rolesNamed(Collection<End> ends, List<String> names) {
        return names.stream()
                .flatMap(name -> referencesNamed(ends, name).stream())
                .map(End::role)
                .toList();
    }

    private String entityName(JsonNode rule, String field) {
        return definitions.get(Fields.text(rule, field), Category.ENTITY).name();
    }
}
