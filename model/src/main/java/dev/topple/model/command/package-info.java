/** What operators ask for. Commands travel through a topic, so they are ordered and replayable like hook messages. */
@NullMarked
package dev.topple.model.command;

import org.jspecify.annotations.NullMarked;
