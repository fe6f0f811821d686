package dev.topple.model.typedef;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import dev.topple.model.type.Attribute;
import dev.topple.model.type.DataType;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The patch actions that change a type's attributes. */
final class AttributePatches {
    private AttributePatches() {}

    static void add(Edit edit) {
        for (ObjectNode attribute : given(edit)) {
            if (checked(edit, attribute).is(Attribute.Trait.MANDATORY)) {
                throw new ModelException("'" + attribute.path("name").asText()
                        + "' is mandatory. Make it optional, or use ADD_MANDATORY_ATTRIBUTE.");
            }
            addNew(edit.target(), attribute);
        }
    }

    static void addMandatory(Edit edit) {
        for (ObjectNode attribute : given(edit)) {
            Attribute read = checked(edit, attribute);
            if (!read.is(Attribute.Trait.MANDATORY)
                    || read.is(Attribute.Trait.UNIQUE)
                    || !(read.type() instanceof DataType.Primitive)
                    || !attribute.hasNonNull("defaultValue")) {
                throw new ModelException("'" + read.name()
                        + "' must be mandatory, primitive and not unique, and have a 'defaultValue'.");
            }
            addNew(edit.target(), attribute);
        }
    }

    static void update(Edit edit) {
        Definition target = edit.target();
        for (ObjectNode attribute : given(edit)) {
            String name = checked(edit, attribute).name();
            ObjectNode existing = find(target, name);
            if (existing == null) {
                target.list("attributeDefs").add(attribute);
            } else if (existing.path("typeName").equals(attribute.path("typeName"))) {
                existing.removeAll().setAll(attribute);
            } else {
                throw new ModelException("the data type of '" + name + "' cannot change.");
            }
        }
    }

    static void updateMetadata(Edit edit) {
        String name = Fields.text(edit.patch(), "attributeName");
        ObjectNode attribute = find(edit.target(), name);
        if (attribute == null) {
            throw new ModelException("'" + edit.target().name() + "' declares no attribute '" + name + "'.");
        }
        edit.params("searchWeight", "indexType", "isIndexable")
                .properties()
                .forEach(param -> attribute.set(param.getKey(), param.getValue()));
    }

    static void setOverrides(Edit edit) {
        edit.target(Category.ENTITY)
                .json()
                .putArray("attributeDefOverrides")
                .addAll(Fields.someObjects(edit.patch(), "attributeDefs"));
    }

    /** {@code swapEnds} only turns Atlas's edges round. No rule here depends on direction, and stored links must keep theirs. */
    static void removeLegacyReferences(Edit edit) {
        ObjectNode relationship = edit.target(Category.RELATIONSHIP).json();
        JsonNode params = edit.params("relationshipLabel", "relationshipCategory", "swapEnds");
        Stream.of("relationshipLabel", "relationshipCategory")
                .filter(params::hasNonNull)
                .forEach(field -> relationship.set(field, params.get(field)));
        for (JsonNode end : List.of(relationship.path("endDef1"), relationship.path("endDef2"))) {
            JsonNode attributes = edit.copyOf(Fields.text(end, "type")).json().path("attributeDefs");
            Iterables.removeIf(attributes, attribute -> attribute.path("name").equals(end.path("name")));
        }
    }

    private static Attribute checked(Edit edit, ObjectNode attribute) {
        return new AttributeReader(edit.definitions()).read(edit.target().name(), attribute);
    }

    private static void addNew(Definition target, ObjectNode attribute) {
        String name = attribute.path("name").asText();
        ObjectNode existing = find(target, name);
        if (existing == null) {
            target.list("attributeDefs").add(attribute);
        } else if (Stream.of("typeName", "isInverseComposite", "isComposite", "constraints")
                .anyMatch(field ->
                        attribute.hasNonNull(field) && !attribute.get(field).equals(existing.get(field)))) {
            throw new ModelException(
                    "'" + target.name() + "' has a different '" + name + "' already. Use UPDATE_ATTRIBUTE.");
        }
    }

    private static @Nullable ObjectNode find(Definition target, String name) {
        return Fields.objects(target.json(), "attributeDefs").stream()
                .filter(attribute -> attribute.path("name").asText().equals(name))
                .findFirst()
                .orElse(null);
    }

    private static List<ObjectNode> given(Edit edit) {
        return edit.patch().hasNonNull("actionParams")
                ? Fields.someObjects(edit.patch(), "actionParams").stream()
                        .map(AttributePatches::fromOlderSpelling)
                        .toList()
                : Fields.someObjects(edit.patch(), "attributeDefs");
    }

    private static ObjectNode fromOlderSpelling(ObjectNode older) {
        String multiplicity = Fields.oneOf(
                older,
                "multiplicity",
                Map.of("OPTIONAL", "optional", "REQUIRED", "required", "COLLECTION", "LIST", "SET", "SET"),
                "optional");
        String typeName = Fields.text(older, "dataTypeName");
        ObjectNode attribute = older.objectNode()
                .put("name", Fields.text(older, "name"))
                .put("typeName", typeName)
                .put("isOptional", !multiplicity.equals("required"))
                .put(
                        "cardinality",
                        multiplicity.equals("SET") ? "SET" : typeName.startsWith("array<") ? "LIST" : "SINGLE")
                .put("isUnique", Fields.flag(older, "isUnique"))
                .put("isIndexable", Fields.flag(older, "isIndexable"));
        if (Fields.flag(older, "isInverseComposite")) {
            attribute.put("isInverseComposite", true);
        }
        if (Fields.flag(older, "isComposite")) {
            attribute.withArrayProperty("constraints").addObject().put("type", "ownedRef");
        }
        if (older.hasNonNull("reverseAttributeName")) {
            attribute
                    .withArrayProperty("constraints")
                    .addObject()
                    .put("type", "inverseRef")
                    .putObject("params")
                    .put("attribute", Fields.text(older, "reverseAttributeName"));
        }
        return attribute;
    }
}
