/** Reads a Hive metastore's database. */
@NullMarked
package dev.topple.backfill.hive;

import org.jspecify.annotations.NullMarked;
