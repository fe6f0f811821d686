/** What hooks say, apart from how they spell it. */
@NullMarked
package dev.topple.model.hook;

import org.jspecify.annotations.NullMarked;
