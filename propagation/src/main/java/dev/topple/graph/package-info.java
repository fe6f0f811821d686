/** The entity graph, its two stores, and the index of names and tombstones. */
@NullMarked
package dev.topple.graph;

import org.jspecify.annotations.NullMarked;
