/** A delete processor to copy from. Put its jar in a folder that the {@code plugins} setting lists. */
@NullMarked
package dev.topple.example.processor;

import org.jspecify.annotations.NullMarked;
