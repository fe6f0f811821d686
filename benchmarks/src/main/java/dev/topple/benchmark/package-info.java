/** Measures the shipped service beside a pipeline that keeps no state, in turn, on one broker. */
@NullMarked
package dev.topple.benchmark;

import org.jspecify.annotations.NullMarked;
