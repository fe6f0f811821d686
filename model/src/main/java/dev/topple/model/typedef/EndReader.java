package dev.topple.model.typedef;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.topple.model.type.Attribute;
import dev.topple.model.type.DataType;
import dev.topple.model.type.End;
import dev.topple.model.type.End.Trait;
import dev.topple.model.type.Role;
import dev.topple.model.type.StructType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the ends that each entity type declares: those of relationships, and both sides of plain references. */
final class EndReader {
    private static final ImmutableMap<String, Boolean> IS_COMPOSITION =
            ImmutableMap.of("ASSOCIATION", false, "AGGREGATION", false, "COMPOSITION", true);
    private static final ImmutableMap<String, Boolean> IS_SINGLE =
            ImmutableMap.of("SINGLE", true, "SET", false, "LIST", false);

    private final Definitions definitions;
    private final Map<String, StructType> structs;
    private final Map<String, Map<String, Attribute>> attributes;
    private final Map<String, List<End>> declared = new HashMap<>();
    private final Set<String> restatedByRelationships = new HashSet<>();

    /** @param attributes of each entity type, the inherited ones too */
    EndReader(
            Definitions definitions, Map<String, StructType> structs, Map<String, Map<String, Attribute>> attributes) {
        this.definitions = definitions;
        this.structs = structs;
        this.attributes = attributes;
        for (Definition relationship : definitions.all(Category.RELATIONSHIP)) {
            for (boolean first : new boolean[] {true, false}) {
                End end = Definitions.within(relationship, () -> relationshipEnd(relationship, first));
                declare(endDef(relationship, first).path("type").asText(), end);
            }
        }
        attributes.forEach((typeName, ofType) -> ofType.values().stream()
                .filter(attribute -> attribute.declaredBy().equals(typeName))
                .filter(attribute -> !restatedByRelationships.contains(attribute.path()))
                .forEach(attribute -> declareReferences(attribute, null, attribute.type(), new HashSet<>())));
    }

    List<End> declaredBy(String typeName) {
        return declared.getOrDefault(typeName, List.of());
    }

    private void declare(String typeName, End end) {
        declared.computeIfAbsent(typeName, unused -> new ArrayList<>()).add(end);
    }

    private static JsonNode endDef(Definition relationship, boolean first) {
        return relationship.json().path(first ? "endDef1" : "endDef2");
    }

    private End relationshipEnd(Definition relationship, boolean first) {
        JsonNode near = endDef(relationship, first);
        JsonNode far = endDef(relationship, !first);
        boolean composition = Fields.oneOf(relationship.json(), "relationshipCategory", IS_COMPOSITION, false);
        if (composition && Fields.flag(near, "isContainer") == Fields.flag(far, "isContainer")) {
            throw new ModelException("a COMPOSITION needs 'isContainer' on exactly one end.");
        }
        Attribute legacy = legacyAttribute(near);
        if (legacy != null && legacy.declaredBy().equals(near.path("type").asText())) {
            restatedByRelationships.add(legacy.path());
        }
        Map<String, String> renamed = new LinkedHashMap<>();
        Fields.list(near, "propagateAttributes")
                .forEach(pair -> renamed.put(Fields.text(pair, "source"), Fields.text(pair, "target")));
        Set<Trait> traits = traits(Map.of(
                Trait.RELATIONSHIP,
                true,
                Trait.SINGLE,
                Fields.oneOf(near, "cardinality", IS_SINGLE, true),
                Trait.OWNS,
                owns(near, composition),
                Trait.OWNED,
                owns(far, composition),
                Trait.CONTAINED,
                Fields.flag(far, "isContainer"),
                Trait.PROPAGATES_DELETE,
                Fields.flag(near, "propagateDelete"),
                Trait.PROPAGATES_RENAME,
                Fields.flag(near, "propagateRename"),
                Trait.INVERSE_COMPOSITE,
                Fields.flag(near, "isInverseComposite") || either(legacy, null, Attribute.Trait.INVERSE_COMPOSITE)));
        return new End(
                new Role(relationship.name(), first),
                Fields.text(near, "name"),
                Fields.text(far, "type"),
                traits,
                null,
                ImmutableMap.copyOf(renamed));
    }

    private boolean owns(JsonNode end, boolean composition) {
        return (composition && Fields.flag(end, "isContainer"))
                || either(legacyAttribute(end), null, Attribute.Trait.OWNED_REFERENCE);
    }

    /** Older models declare an end twice: in the relationship, and as an attribute of the same name. */
    private @Nullable Attribute legacyAttribute(JsonNode end) {
        return attribute(
                definitions.get(Fields.text(end, "type"), Category.ENTITY).name(), Fields.text(end, "name"));
    }

    private @Nullable Attribute attribute(String typeName, String name) {
        return attributes.getOrDefault(typeName, Map.of()).get(name);
    }

    private void declareReferences(Attribute attribute, @Nullable Attribute field, DataType type, Set<String> seen) {
        if (type instanceof DataType.ArrayOf array) {
            declareReferences(attribute, field, array.element(), seen);
        } else if (type instanceof DataType.MapOf map) {
            declareReferences(attribute, field, map.value(), seen);
        } else if (type instanceof DataType.StructOf struct && seen.add(struct.typeName())) {
            requireNonNull(structs.get(struct.typeName()))
                    .fields()
                    .values()
                    .forEach(inner -> declareReferences(attribute, inner, inner.type(), seen));
        } else if (type instanceof DataType.ReferenceTo target) {
            declareReference(attribute, field, target.typeName());
        }
    }

    private void declareReference(Attribute attribute, @Nullable Attribute field, String farType) {
        boolean owns = either(attribute, field, Attribute.Trait.OWNED_REFERENCE);
        if (!owns && either(attribute, field, Attribute.Trait.SOFT_REFERENCE)) {
            return;
        }
        Role role = Role.of(attribute, field);
        Attribute inverse = attribute.inverse() == null ? null : attribute(farType, attribute.inverse());
        Set<Trait> traits = traits(Map.of(
                Trait.SINGLE,
                attribute.type() instanceof DataType.ReferenceTo,
                Trait.OWNS,
                owns,
                Trait.INVERSE_COMPOSITE,
                either(attribute, field, Attribute.Trait.INVERSE_COMPOSITE)));
        declare(
                attribute.declaredBy(),
                new End(
                        role,
                        attribute.name(),
                        farType,
                        traits,
                        inverse == null ? null : Role.of(inverse, null),
                        Map.of()));
        declare(
                farType,
                new End(
                        role.opposite(),
                        "",
                        attribute.declaredBy(),
                        traits(Map.of(Trait.OWNED, owns)),
                        null,
                        Map.of()));
    }

    private static boolean either(@Nullable Attribute one, @Nullable Attribute other, Attribute.Trait trait) {
        return (one != null && one.is(trait)) || (other != null && other.is(trait));
    }

    private static Set<Trait> traits(Map<Trait, Boolean> flags) {
        return Sets.immutableEnumSet(Maps.filterValues(flags, on -> on).keySet());
    }
}
