/** Applies one message to the graph: whole or not at all, and with no clock, no randomness and no Kafka. */
@NullMarked
package dev.topple.engine;

import org.jspecify.annotations.NullMarked;
