/** The HTTP server: health, metrics and the API. */
@NullMarked
package dev.topple.http;

import org.jspecify.annotations.NullMarked;
