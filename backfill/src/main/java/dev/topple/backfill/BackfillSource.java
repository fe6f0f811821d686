package dev.topple.backfill;

import dev.topple.model.hook.HookMessage;
import java.util.function.Consumer;

/** A system whose present contents can be read as hook messages. */
public interface BackfillSource {
    /**
     * Gives the messages to {@code sink} on the calling thread: parents before their children, and the same contents
     * always in the same order. Only names are kept in memory for the whole read. An exception from the sink ends it.
     *
     * @throws BackfillException if the source cannot be read, so that an outage is never taken for an empty source
     */
    Coverage read(Consumer<HookMessage.Upsert> sink);
}
