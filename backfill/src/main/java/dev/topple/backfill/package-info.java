/** Reads the systems that hooks report on, and says what a hook would have said about them. */
@NullMarked
package dev.topple.backfill;

import org.jspecify.annotations.NullMarked;
