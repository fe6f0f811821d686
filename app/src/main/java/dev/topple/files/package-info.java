/** Reads messages from files, as people save them. */
@NullMarked
package dev.topple.files;

import org.jspecify.annotations.NullMarked;
