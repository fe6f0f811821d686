/** Reads an archive that Apache Atlas exported. */
@NullMarked
package dev.topple.backfill.atlas;

import org.jspecify.annotations.NullMarked;
