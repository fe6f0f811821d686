/** Reads the catalogs of a Trino cluster. */
@NullMarked
package dev.topple.backfill.trino;

import org.jspecify.annotations.NullMarked;
