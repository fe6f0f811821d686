/** Apache Kafka in this process, for trying Topple and for one machine. */
@NullMarked
package dev.topple.broker;

import org.jspecify.annotations.NullMarked;
