/** The Kafka Streams application: intake into the journal, and one graph for each estate. */
@NullMarked
package dev.topple.stream;

import org.jspecify.annotations.NullMarked;
