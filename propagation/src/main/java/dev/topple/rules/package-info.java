/** What a delete takes with it: one class for each rule, and the one walk that follows them all. */
@NullMarked
package dev.topple.rules;

import org.jspecify.annotations.NullMarked;
