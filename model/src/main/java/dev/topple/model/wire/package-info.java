/** The JSON that Topple reads and writes: one reader or writer for each format. */
@NullMarked
package dev.topple.model.wire;

import org.jspecify.annotations.NullMarked;
