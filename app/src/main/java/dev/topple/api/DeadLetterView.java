package dev.topple.api;

import dev.topple.model.entity.Source;
import org.jspecify.annotations.Nullable;

/**
 * A refused record.
 *
 * @param id its partition and offset on the dead-letter topic, as in {@code 0-17}
 * @param stackTrace set if the cause was a bug. A list leaves it out.
 * @param retried true if it is the second refusal of a dead letter that was sent again
 * @param value as text. A list has only the start of it.
 */
public record DeadLetterView(
        String id,
        long time,
        @Nullable String estate,
        String reason,
        String detail,
        @Nullable String stackTrace,
        Source source,
        boolean retried,
        int bytes,
        @Nullable String value) {}
