package dev.topple.pipeline;

import dev.topple.model.entity.Source;

/**
 * A record set off a bug after some of its events or writes had left the pipeline, which happens only to a message
 * that is too large to hold back. The caller must throw away all that the record has caused, as by aborting a transaction.
 */
public final class PartlyAppliedException extends RuntimeException {
    PartlyAppliedException(Source source, Throwable bug) {
        super("Cannot finish the record " + source + ", which is partly applied: " + bug, bug);
    }
}
