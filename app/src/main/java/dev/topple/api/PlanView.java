package dev.topple.api;

import dev.topple.model.entity.DeleteMode;

/**
 * What a delete would take.
 *
 * @param mode the one that applies unless the delete names another
 * @param fingerprint a delete that gives it is refused if the plan has changed
 * @param complete false if it passes {@code limits.cascade}: the tree then has only some branches, and the delete would be held
 * @param exact false if the graph changed during every attempt to read it
 */
public record PlanView(
        EntityView root, DeleteMode mode, String fingerprint, boolean complete, boolean exact, Outline tree) {}
