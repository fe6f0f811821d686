/** Every judgement of what is late. Within a partition the log decides; between partitions, time does. */
@NullMarked
package dev.topple.order;

import org.jspecify.annotations.NullMarked;
