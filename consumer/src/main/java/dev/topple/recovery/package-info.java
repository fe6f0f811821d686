/**
 * Keeps the stored graph true to the journal: the proof that a task gives before it works, the rebuild that follows if
 * it cannot, and the comparison that an operator can ask for.
 */
@NullMarked
package dev.topple.recovery;

import org.jspecify.annotations.NullMarked;
