package dev.topple.api;

import java.util.List;
import java.util.Map;

/**
 * A bounded view of a {@link Tree}.
 *
 * @param size of the whole tree, as are the {@code counts} by type
 * @param groups the children of the chosen parent, or else the roots
 * @param entities a run of the flat list, in the order of the events, if that was asked for
 */
public record Outline(int size, Map<String, Integer> counts, List<Group> groups, List<Hop> entities) {
    /**
     * The children of one type.
     *
     * @param count how many there are, however few {@code branches} shows
     * @param size they and all below them
     */
    public record Group(String typeName, int count, int size, List<Branch> branches) {}

    /** An entity with its children. The size counts it and all below it. */
    public record Branch(Hop entity, int size, List<Group> groups) {}
}
