package dev.topple.engine;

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

    String origin() {
        return source.topic() + "-" + source.partition();
    }
}
