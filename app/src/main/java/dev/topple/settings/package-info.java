/** Reads the settings from a file, the environment and the command line, and checks them. */
@NullMarked
package dev.topple.settings;

import org.jspecify.annotations.NullMarked;
