/** What commands do: an operator's delete, restore, purge, release and the rest, each in bounded steps. */
@NullMarked
package dev.topple.operation;

import org.jspecify.annotations.NullMarked;
