package dev.topple.backfill;

import dev.topple.model.hook.HookMessage;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** A system whose present contents can be read as hook messages. */
public interface BackfillSource {
    /**
     * Gives the messages to {@code sink} on the calling thread: parents before their children, and the same contents
     * always in the same order. Only names are kept in memory for the whole read. An exception from the sink ends it.
     *
     * @throws BackfillException if the source cannot be read, so that an outage is never taken for an empty source
     */
    Coverage read(Consumer<HookMessage.Upsert> sink);

    /**
     * Of some entities that a read did not list, those that are gone and not just hidden. That is all of them, unless
     * the source's listings may be filtered.
     *
     * @throws BackfillException if the source cannot be asked
     */
    default <T> List<T> confirmGone(List<T> unlisted, Function<T, String> typeName, Function<T, String> qualifiedName) {
        return unlisted;
    }

    /**
     * One of the read's messages, in a form that is safe to apply with no graph to compare it with. That is the message
     * itself, unless the source's listings may be filtered.
     */
    default HookMessage.Upsert forFile(HookMessage.Upsert message) {
        return message;
    }
}
