package dev.topple.backfill;

import dev.topple.model.hook.Draft;
import dev.topple.model.hook.HookMessage;
import dev.topple.model.hook.Notification;
import dev.topple.model.wire.HookReader;
import dev.topple.model.wire.HookWriter;
import dev.topple.model.wire.ReferenceFormat;
import dev.topple.model.wire.WireLimits;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A finished read, with its messages as they come out of the wire format. */
public record Reading(List<HookMessage.Upsert> messages, Coverage coverage) {
    public static Reading of(BackfillSource source) {
        return of(source, message -> {});
    }

    public static Reading of(BackfillSource source, Consumer<HookMessage.Upsert> onEach) {
        List<HookMessage.Upsert> messages = new ArrayList<>();
        Coverage coverage = source.read(message -> {
            byte[] record = HookWriter.write(new Notification("ENTITY_CREATE_V2", "test", 1, false, message));
            messages.add((HookMessage.Upsert) parse(record));
            onEach.accept(message);
        });
        return new Reading(messages, coverage);
    }

    public static HookMessage parse(byte[] record) {
        HookReader reader = new HookReader(WireLimits.DEFAULT);
        return reader.notification(reader.parse(record)).message();
    }

    public static Stream<Draft> drafts(HookMessage.Upsert message) {
        return Stream.concat(message.entities().stream(), message.referred().values().stream());
    }

    public static String name(Draft draft) {
        return (String) draft.attributes().get("qualifiedName");
    }

    /** The names that an end points at, or null if the draft leaves it out. */
    public static List<Object> targets(Draft draft, String end) {
        Object value = draft.relationships().get(end);
        if (value == null) {
            return null;
        }
        return (value instanceof List<?> list ? list : List.of(value))
                .stream()
                        .map(each ->
                                ReferenceFormat.read(each).uniqueAttributes().get("qualifiedName"))
                        .toList();
    }

    public List<Draft> drafts() {
        return messages.stream().flatMap(Reading::drafts).toList();
    }

    /** What each message is about. */
    public List<String> subjects() {
        return messages.stream().map(message -> name(message.entities().get(0))).toList();
    }

    public Draft get(String qualifiedName) {
        return drafts().stream()
                .filter(draft -> name(draft).equals(qualifiedName))
                .findFirst()
                .orElseThrow();
    }

    public List<Object> targets(String qualifiedName, String end) {
        return targets(get(qualifiedName), end);
    }
}
