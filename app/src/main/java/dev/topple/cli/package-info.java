/** The command line: one class for each command. */
@NullMarked
package dev.topple.cli;

import org.jspecify.annotations.NullMarked;
