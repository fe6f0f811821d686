/** The durable store's bytes: how records are compressed, and how RocksDB is sized for them. */
@NullMarked
package dev.topple.store;

import org.jspecify.annotations.NullMarked;
