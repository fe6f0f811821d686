/** The record of each cascade: what it took, why, and what has become of it. */
@NullMarked
package dev.topple.history;

import org.jspecify.annotations.NullMarked;
