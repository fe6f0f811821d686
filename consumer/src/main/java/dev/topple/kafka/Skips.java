package dev.topple.kafka;

import static java.util.stream.Collectors.toCollection;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.topple.model.entity.Source;
import dev.topple.model.hook.Refusal;
import dev.topple.model.wire.JsonObject;
import dev.topple.pipeline.DeadLetter;
import dev.topple.pipeline.Input;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The records that are taken as dead letters without being applied. They are noted on the estates topic, so that every
 * instance and every replay skips the same ones. An operator notes one with {@code topple skip}, and the service notes
 * those that it had to refuse for a reason which a replay might not meet.
 *
 * <pre>{@code
 * {"topple": 2, "kind": "skip", "topic": "ATLAS_HOOK", "id": "kJ3…", "partition": 0, "offset": 41, "reason": "SKIPPED", "detail": "…"}
 * }</pre>
 */
public final class Skips {
    private static final String SKIP = "skip";

    private final EstatesTopic topic;
    private final ListMultimap<Source, JsonObject> notes = ArrayListMultimap.create();

    private Skips(Cluster cluster) {
        topic = new EstatesTopic(cluster);
        topic.read().get(SKIP).forEach(this::remember);
    }

    /** As they stand now. */
    public static Skips of(Cluster cluster) {
        return new Skips(cluster);
    }

    /** The dead letter that stands for this record, if it is skipped. */
    public @Nullable DeadLetter letterFor(Input record) {
        if (notes.isEmpty()) {
            return null;
        }
        return notes.get(record.source()).stream()
                .filter(note -> record.topicId() == null
                        || !note.has("id")
                        || note.text("id").equals(record.topicId()))
                .findFirst()
                .map(note -> new DeadLetter(
                        record,
                        Refusal.Reason.valueOf(note.text("reason")),
                        note.text("detail"),
                        note.optionalText("stackTrace"),
                        List.of()))
                .orElse(null);
    }

    /** The offsets that are skipped in a partition of the topic with this id. */
    public NavigableSet<Long> offsetsIn(TopicPartition partition, String topicId) {
        return notes.entries().stream()
                .filter(note -> note.getKey().topic().equals(partition.topic())
                        && note.getKey().partition() == partition.partition()
                        && (!note.getValue().has("id")
                                || note.getValue().text("id").equals(topicId)))
                .map(note -> note.getKey().offset())
                .collect(toCollection(TreeSet::new));
    }

    /** Returns once the broker has it. */
    public void add(DeadLetter letter) {
        Source source = letter.record().source();
        Map<String, @Nullable Object> note = new LinkedHashMap<>();
        note.put("topic", source.topic());
        note.put("id", letter.record().topicId());
        note.put("partition", (long) source.partition());
        note.put("offset", source.offset());
        note.put("reason", letter.reason().name());
        note.put("detail", letter.detail());
        note.put("stackTrace", letter.stackTrace());
        topic.append(SKIP, List.of(note));
        remember(new JsonObject(note));
    }

    private void remember(JsonObject note) {
        notes.put(new Source(note.text("topic"), (int) note.number("partition", 0), note.number("offset", 0)), note);
    }
}
