package dev.topple.api;

import org.jspecify.annotations.Nullable;

/**
 * The hook records that an estate has lost.
 *
 * @param fingerprint changes with every new loss; null if there is none
 */
public record LossesView(@Nullable String fingerprint) {}
