/** Checks a message against the model, before anything is changed. */
@NullMarked
package dev.topple.binding;

import org.jspecify.annotations.NullMarked;
