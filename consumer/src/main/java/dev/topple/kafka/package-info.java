/** Topple's place on a Kafka cluster: its topics, its estates, and the clients that reach them. */
@NullMarked
package dev.topple.kafka;

import org.jspecify.annotations.NullMarked;
