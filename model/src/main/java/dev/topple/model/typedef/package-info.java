/** Reads Atlas's typedef and patch files, and compiles them into a model. */
@NullMarked
package dev.topple.model.typedef;

import org.jspecify.annotations.NullMarked;
