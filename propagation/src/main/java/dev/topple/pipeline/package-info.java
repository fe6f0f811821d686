/**
 * From raw records to events and dead letters. The service, {@code apply} and {@code replay} all feed one of these.
 */
@NullMarked
package dev.topple.pipeline;

import org.jspecify.annotations.NullMarked;
