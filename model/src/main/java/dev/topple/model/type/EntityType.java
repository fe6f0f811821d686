package dev.topple.model.type;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An entity type with all that it inherits.
 *
 * @param ancestors this type and every supertype
 * @param family this type and then every subtype: where a name of this type is looked up
 * @param uniqueAttributes the first of these names the entity; it is {@code qualifiedName} wherever that exists
 * @param headerAttributes those that events carry
 * @param appendOnlyEnds ends whose lists an update adds to, and never replaces
 */
public record EntityType(
        String name,
        Set<String> ancestors,
        List<String> family,
        Map<String, Attribute> attributes,
        List<String> uniqueAttributes,
        List<String> mandatoryAttributes,
        List<String> headerAttributes,
        Map<Role, End> ends,
        Map<String, List<End>> endsByName,
        Set<String> appendOnlyEnds,
        @Nullable NameFormat nameFormat,
        Lifecycle lifecycle) {
    public static final String QUALIFIED_NAME = "qualifiedName";

    public boolean isA(String typeName) {
        return ancestors.contains(typeName);
    }

    /** Null for a type with no unique attribute, whose entities are known by guid alone. */
    public @Nullable String nameAttribute() {
        return uniqueAttributes.isEmpty() ? null : uniqueAttributes.get(0);
    }

    /** Several relationships may share an end's name, as {@code columns} and {@code partitionKeys} share {@code table}. */
    public List<End> endsNamed(String endName) {
        return endsByName.getOrDefault(endName, List.of());
    }

    public List<End> endsWith(End.Trait trait) {
        return ends.values().stream().filter(end -> end.is(trait)).toList();
    }

    public boolean has(Role role, End.Trait trait) {
        End end = ends.get(role);
        return end != null && end.is(trait);
    }
}
