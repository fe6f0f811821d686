/** Entities, and the events that tell of them. */
@NullMarked
package dev.topple.model.entity;

import org.jspecify.annotations.NullMarked;
