package dev.topple.graph;

import dev.topple.model.entity.Guid;
import dev.topple.model.type.Role;

/** A link as one of its two entities holds it. */
public record Link(Role role, Guid other, Stamp stamp) {}
