package dev.topple.binding;

import dev.topple.model.type.End;
import java.util.List;

/**
 * What a message says that one name of an entity points at.
 *
 * @param ends all that go by that name
 * @param appends true if the targets are added to the stored ones, and do not replace them
 */
public record Relation(String name, List<End> ends, List<Target> targets, boolean appends) {}
