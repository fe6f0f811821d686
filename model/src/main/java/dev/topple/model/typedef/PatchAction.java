package dev.topple.model.typedef;

import dev.topple.model.type.Spelling;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Every {@code action} that a patch may name. */
enum PatchAction {
    ADD_ATTRIBUTE(AttributePatches::add),
    ADD_MANDATORY_ATTRIBUTE(AttributePatches::addMandatory),
    UPDATE_ATTRIBUTE(AttributePatches::update),
    UPDATE_ATTRIBUTE_METADATA(AttributePatches::updateMetadata),
    SET_ATTRIBUTE_DEF_OVERRIDES(AttributePatches::setOverrides),
    REMOVE_LEGACY_REF_ATTRIBUTES(AttributePatches::removeLegacyReferences),
    UPDATE_ENUMDEF(TypePatches::addEnumElements),
    UPDATE_TYPEDEF_OPTIONS(TypePatches::mergeOptions),
    SET_SERVICE_TYPE(TypePatches::setServiceType),
    ADD_SUPER_TYPES(TypePatches::addSuperTypes),
    SET_PROPAGATE_RENAME(RulePatches::propagateRename),
    SET_PROPAGATE_DELETE(RulePatches::propagateDelete),
    SET_INVERSE_COMPOSITE(RulePatches::inverseComposite),
    ADD_DELETE_CASCADE_RULE(RulePatches::cascadeRule),
    ADD_CHILD_RULE(RulePatches::childRule),
    SET_MANAGED(RulePatches::managed);

    @SuppressWarnings("ImmutableEnumChecker") // Every effect is a static method.
    private final Consumer<Edit> effect;

    PatchAction(Consumer<Edit> effect) {
        this.effect = effect;
    }

    static PatchAction named(String name) {
        List<String> names = Stream.of(values()).map(PatchAction::name).toList();
        if (!names.contains(name)) {
            throw new ModelException(Spelling.unknown("action", name, names));
        }
        return valueOf(name);
    }

    void applyTo(Edit edit) {
        effect.accept(edit);
    }
}
