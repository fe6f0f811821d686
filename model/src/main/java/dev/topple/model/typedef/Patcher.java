package dev.topple.model.typedef;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import dev.topple.model.type.Spelling;
import dev.topple.model.typedef.PatchOutcome.Status;
import java.util.function.BiFunction;

/**
 * Applies patches under Atlas's version rule.
 *
 * <pre>{@code
 * {"id": "ACME_001", "action": "SET_PROPAGATE_DELETE", "typeName": "trino_column_hive_column",
 *  "applyToVersion": "1.0", "updateToVersion": "1.1", "params": {"endDefToken": "endDef1"}}
 * }</pre>
 */
final class Patcher {
    private static final ImmutableList<String> FIELDS = ImmutableList.of(
            "id",
            "description",
            "action",
            "typeName",
            "applyToVersion",
            "updateToVersion",
            "params",
            "attributeName",
            "attributeDefs",
            "actionParams",
            "elementDefs",
            "typeDefOptions",
            "serviceType",
            "superTypes");

    /** The optional ones, whose absence no action would notice. */
    private static final ImmutableList<String> PARAMETERS =
            ImmutableList.of("keptBy", "otherwiseKeptBy", "propagateAttributes");

    private final Definitions definitions;

    Patcher(Definitions definitions) {
        this.definitions = definitions;
    }

    PatchOutcome apply(String file, int index, JsonNode patch) {
        BiFunction<Status, String, PatchOutcome> outcome = (status, detail) -> new PatchOutcome(
                file,
                patch.path("id").asText("#" + (index + 1)),
                patch.path("action").asText(),
                patch.path("typeName").asText(),
                status,
                detail);
        boolean fits = true;
        String mismatch = "";
        try {
            patch.fieldNames().forEachRemaining(Patcher::checkField);
            PatchAction action = PatchAction.named(Fields.text(patch, "action"));
            Edit edit = new Edit(definitions, patch);
            String version = edit.target().version();
            String wanted = patch.path("applyToVersion").asText(version);
            fits = version.equalsIgnoreCase(wanted) || version.startsWith(wanted + ".");
            mismatch =
                    "it is for version " + wanted + " of '" + edit.target().name() + "', which is at " + version + ".";
            action.applyTo(edit);
            if (!fits) {
                return outcome.apply(edit.changesSomething() ? Status.SKIPPED : Status.ALREADY_IN_EFFECT, mismatch);
            }
            edit.target()
                    .json()
                    .put("typeVersion", patch.path("updateToVersion").asText(version));
            edit.keep();
            return outcome.apply(Status.APPLIED, "");
        } catch (ModelException e) {
            return fits
                    ? outcome.apply(Status.FAILED, String.valueOf(e.getMessage()))
                    : outcome.apply(Status.SKIPPED, mismatch);
        }
    }

    /** A remark does no harm, but a slip would silently change a rule. */
    private static void checkField(String name) {
        if (PARAMETERS.contains(name)) {
            throw new ModelException("'" + name + "' belongs under 'params'.");
        }
        if (!FIELDS.contains(name) && Spelling.closest(name, FIELDS, 2).isPresent()) {
            throw new ModelException(Spelling.unknown("field", name, FIELDS));
        }
    }
}
