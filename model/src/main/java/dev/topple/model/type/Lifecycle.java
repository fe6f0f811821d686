package dev.topple.model.type;

import java.util.List;

/**
 * The delete rules that are declared on a type, as opposed to one of its ends.
 *
 * @param keptBy the roles whose last link takes the entity with it; empty unless the type is managed
 * @param otherwiseKeptBy the roles that keep an entity which has no link in any of {@code keptBy}
 */
public record Lifecycle(
        List<Cascade> cascades, List<Children> children, List<Role> keptBy, List<Role> otherwiseKeptBy) {
    /** Linked entities of {@code targetType} go with the entity. */
    public record Cascade(String name, String targetType) {}

    /** Entities of {@code childType} that are named after the entity go with it. */
    public record Children(String childType, String separator) {}
}
