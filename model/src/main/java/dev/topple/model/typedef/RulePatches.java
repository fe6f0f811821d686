package dev.topple.model.typedef;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.List;
import java.util.Map;

/** The patch actions that turn a rule on. None turns one off. */
final class RulePatches {
    private RulePatches() {}

    static void propagateDelete(Edit edit) {
        end(edit, edit.params("endDefToken")).put("propagateDelete", true);
    }

    static void propagateRename(Edit edit) {
        JsonNode params = edit.params("endDefToken", "propagateAttributes");
        ObjectNode end = end(edit, params).put("propagateRename", true);
        if (params.hasNonNull("propagateAttributes")) {
            end.putArray("propagateAttributes").addAll(Fields.objects(params, "propagateAttributes"));
        }
    }

    static void inverseComposite(Edit edit) {
        Definition target = edit.target(Category.ENTITY);
        String name = Fields.text(edit.patch(), "attributeName");
        edit.definitions().requireMember(target.name(), name);
        boolean declared = Fields.list(target.json(), "attributeDefs").stream()
                .anyMatch(attribute ->
                        attribute.path("name").asText().equals(name) && Fields.flag(attribute, "isInverseComposite"));
        if (!declared) {
            target.include("inverseComposites", TextNode.valueOf(name));
        }
    }

    static void cascadeRule(Edit edit) {
        Definition target = edit.target(Category.ENTITY);
        JsonNode params = edit.params("name", "targetType", "description");
        String targetType = entityName(edit, params, "targetType");
        if (!target.json()
                .path("associationRules")
                .findValuesAsText("targetType")
                .contains(targetType)) {
            target.list("associationRules")
                    .addObject()
                    .put("type", "DeleteCascadeRule")
                    .put("name", params.path("name").asText(targetType))
                    .put("targetType", targetType);
        }
    }

    static void childRule(Edit edit) {
        Definition target = edit.target(Category.ENTITY);
        JsonNode params = edit.params("childType", "separator");
        target.include(
                "childRules",
                target.json()
                        .objectNode()
                        .put("childType", entityName(edit, params, "childType"))
                        .put("separator", Fields.text(params, "separator")));
    }

    static void managed(Edit edit) {
        Definition target = edit.target(Category.ENTITY);
        JsonNode params = edit.params("keptBy", "otherwiseKeptBy");
        List<String> keptBy = memberNames(edit, target, params, "keptBy");
        List<String> otherwise = memberNames(edit, target, params, "otherwiseKeptBy");
        if (keptBy.isEmpty() && !otherwise.isEmpty()) {
            throw new ModelException("'otherwiseKeptBy' needs 'keptBy', without which any link keeps the entity.");
        }
        ObjectNode managed = target.json().putObject("managed");
        keptBy.forEach(managed.putArray("keptBy")::add);
        if (!otherwise.isEmpty()) {
            otherwise.forEach(managed.putArray("otherwiseKeptBy")::add);
        }
    }

    /** A parameter that gives one attribute or end of the type, or a list of them. */
    private static List<String> memberNames(Edit edit, Definition target, JsonNode params, String field) {
        List<String> names =
                params.path(field).isTextual() ? List.of(Fields.text(params, field)) : Fields.texts(params, field);
        names.forEach(name -> edit.definitions().requireMember(target.name(), name));
        return names;
    }

    private static ObjectNode end(Edit edit, JsonNode params) {
        ObjectNode relationship = edit.target(Category.RELATIONSHIP).json();
        String token = Fields.oneOf(params, "endDefToken", Map.of("ENDDEF1", "endDef1", "ENDDEF2", "endDef2"), "");
        if (!(relationship.get(token) instanceof ObjectNode end)) {
            throw new ModelException("'params.endDefToken' must be endDef1 or endDef2.");
        }
        return end;
    }

    private static String entityName(Edit edit, JsonNode params, String field) {
        return edit.definitions()
                .get(Fields.text(params, field), Category.ENTITY)
                .name();
    }
}
