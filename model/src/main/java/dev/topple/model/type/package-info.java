/** The type system as the engine sees it: resolved, checked and immutable. */
@NullMarked
package dev.topple.model.type;

import org.jspecify.annotations.NullMarked;
