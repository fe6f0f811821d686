package dev.topple.api;

import java.util.List;

/**
 * Why a name is gone.
 *
 * @param live what holds the name now
 * @param deletes newest first
 * @param more true if there are older ones than these
 */
public record History(List<EntityView> live, List<Incarnation> deletes, boolean more) {
    /** One delete, with the path from its cascade's root down to the entity. */
    public record Incarnation(CascadeView cascade, List<Hop> path) {}
}
