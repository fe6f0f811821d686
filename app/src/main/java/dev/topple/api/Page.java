package dev.topple.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Part of a list.
 *
 * @param next the {@code cursor} of the following page; null on the last
 */
public record Page<T>(List<T> items, @Nullable String next) {}
