/** The documents of the HTTP API, and the client that the command line and other instances use. */
@NullMarked
package dev.topple.api;

import org.jspecify.annotations.NullMarked;
