/** An example consumer that keeps an OpenSearch index equal to {@code topple.documents}. */
@NullMarked
package dev.topple.examples.opensearch;

import org.jspecify.annotations.NullMarked;
