package dev.topple.model.typedef;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.topple.model.type.Attribute;
import dev.topple.model.type.Attribute.Trait;
import dev.topple.model.type.DataType;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the {@code attributeDefs} of a definition. */
final class AttributeReader {
    private static final Pattern ARRAY = Pattern.compile("array<(.+)>");
    private static final Pattern MAP = Pattern.compile("map<[^,]+,(.+)>");
    private static final ImmutableMap<String, DataType> PRIMITIVES =
            ImmutableMap.copyOf(Maps.uniqueIndex(List.of(DataType.Primitive.values()), DataType.Primitive::typeName));

    private final Definitions definitions;

    AttributeReader(Definitions definitions) {
        this.definitions = definitions;
    }

    Map<String, Attribute> read(Definition definition) {
        Map<String, Attribute> attributes = new LinkedHashMap<>();
        for (ObjectNode json : Fields.objects(definition.json(), "attributeDefs")) {
            attributes.put(Fields.text(json, "name"), read(definition.name(), json));
        }
        return Collections.unmodifiableMap(attributes);
    }

    Attribute read(String declaredBy, JsonNode json) {
        Map<String, JsonNode> constraints = new HashMap<>();
        Fields.list(json, "constraints")
                .forEach(each -> constraints.put(Fields.text(each, "type"), each.path("params")));
        JsonNode options = json.path("options");
        Map<Trait, Boolean> traits = Map.of(
                Trait.MANDATORY, !Fields.flag(json, "isOptional"),
                Trait.UNIQUE, Fields.flag(json, "isUnique"),
                Trait.IN_NOTIFICATIONS, Fields.flag(json, "includeInNotification"),
                Trait.SET, json.path("cardinality").asText().equals("SET"),
                Trait.APPEND_ON_PARTIAL_UPDATE, Fields.flag(options, "isAppendOnPartialUpdate"),
                Trait.OWNED_REFERENCE, constraints.containsKey("ownedRef") || Fields.flag(json, "isComposite"),
                Trait.INVERSE_COMPOSITE, Fields.flag(json, "isInverseComposite"),
                Trait.SOFT_REFERENCE, Fields.flag(options, "isSoftReference"));
        JsonNode inverse = constraints.get("inverseRef");
        return new Attribute(
                declaredBy,
                Fields.text(json, "name"),
                dataType(Fields.text(json, "typeName")),
                Sets.immutableEnumSet(Maps.filterValues(traits, on -> on).keySet()),
                inverse == null ? null : Fields.text(inverse, "attribute"));
    }

    private DataType dataType(String spelling) {
        String name = spelling.strip();
        Matcher array = ARRAY.matcher(name);
        if (array.matches()) {
            return new DataType.ArrayOf(dataType(array.group(1)));
        }
        Matcher map = MAP.matcher(name);
        if (map.matches()) {
            return new DataType.MapOf(dataType(map.group(1)));
        }
        DataType primitive = PRIMITIVES.get(name);
        if (primitive != null) {
            return primitive;
        }
        Definition definition = definitions.get(name);
        return switch (definition.category()) {
            case ENUM ->
                new DataType.EnumOf(
                        name,
                        Fields.list(definition.json(), "elementDefs").stream()
                                .map(element -> Fields.text(element, "value"))
                                .toList(),
                        Fields.list(definition.json(), "elementDefs").stream()
                                .map(element -> element.path("ordinal").asLong(-1))
                                .toList());
            case STRUCT -> new DataType.StructOf(name);
            case ENTITY -> new DataType.ReferenceTo(name);
            default -> throw new ModelException("an attribute cannot have the type '" + name + "'.");
        };
    }
}
