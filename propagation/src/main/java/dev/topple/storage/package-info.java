/** Sorted rows, packed into pages over any key-value store. It knows nothing of entities. */
@NullMarked
package dev.topple.storage;

import org.jspecify.annotations.NullMarked;
