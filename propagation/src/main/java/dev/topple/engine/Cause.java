package dev.topple.engine;

import dev.topple.graph.Clock;
import dev.topple.graph.TimeBound;
import dev.topple.model.entity.Source;
import dev.topple.model.hook.Notification;
import dev.topple.order.Moment;

/**
 * The message or command behind a transaction.
 *
 * @param time its own time, or else its record's, or 0
 * @param statedTime the time that it states itself, or 0. Ids use only this, so that they are the same from a file.
 */
public record Cause(String user, Source source, long time, long statedTime, Moment.Kind kind) {
    public static Cause of(Notification notification, Source source, long recordTime) {
        return new Cause(
                notification.user(),
                source,
                notification.time() > 0 ? notification.time() : Math.max(0, recordTime),
                notification.time(),
                notification.spooled() ? Moment.Kind.SPOOLED : Moment.Kind.LOGGED);
    }

    /**
     * Replaces a time beyond the bound by the last plausible time of the partition. The present would not do: while a
     * backlog is being read, it too would outrank every other message.
     *
     * @throws Refusal if the partition has no such time, or the log's order does not speak for this message
     */
    Cause within(TimeBound bound, Clock clock) {
        if (bound.admits(time)) {
            return this;
        }
        long last = kind == Moment.Kind.LOGGED ? clock.timeOf(origin(), bound) : 0;
        if (last == 0) {
            throw bound.refusal(time);
        }
        return new Cause(user, source, last, statedTime, kind);
    }

    String origin() {
        return source.topic() + "-" + source.partition();
    }
}
