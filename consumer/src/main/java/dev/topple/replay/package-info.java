/**
 * Builds a graph afresh from topics, apart from the running service: it joins no group and writes none of its state.
 */
@NullMarked
package dev.topple.replay;

import org.jspecify.annotations.NullMarked;
