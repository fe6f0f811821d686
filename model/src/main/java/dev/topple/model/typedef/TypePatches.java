package dev.topple.model.typedef;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/** The patch actions that change a type as a whole. */
final class TypePatches {
    private TypePatches() {}

    static void addEnumElements(Edit edit) {
        Definition target = edit.target(Category.ENUM);
        for (ObjectNode element : Fields.someObjects(edit.patch(), "elementDefs")) {
            if (!target.json().path("elementDefs").findValuesAsText("value").contains(Fields.text(element, "value"))) {
                target.list("elementDefs").add(element);
            }
        }
    }

    static void mergeOptions(Edit edit) {
        if (!(edit.patch().get("typeDefOptions") instanceof ObjectNode options)) {
            throw new ModelException("'typeDefOptions' must be an object.");
        }
        ObjectNode target = edit.target().json();
        (target.get("options") instanceof ObjectNode existing ? existing : target.putObject("options")).setAll(options);
    }

    static void setServiceType(Edit edit) {
        edit.target().json().put("serviceType", Fields.text(edit.patch(), "serviceType"));
    }

    static void addSuperTypes(Edit edit) {
        Definition target = edit.target(Category.ENTITY);
        List<JsonNode> parents = Fields.list(edit.patch(), "superTypes");
        if (parents.isEmpty()) {
            throw new ModelException("'superTypes' must list at least one type.");
        }
        for (JsonNode parent : parents) {
            edit.definitions().get(parent.asText(), Category.ENTITY);
            target.include("superTypes", parent);
        }
    }
}
