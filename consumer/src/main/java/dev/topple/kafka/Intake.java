package dev.topple.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.topple.model.entity.Source;
import dev.topple.model.hook.Refusal;
import dev.topple.model.wire.HookWriter;
import dev.topple.pipeline.DeadLetter;
import dev.topple.pipeline.Input;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** Says where an input record goes in the journal, and in what pieces. It keeps no state. */
public final class Intake {
    private final Layout layout;
    private final Map<String, String> estateOfTopic = new HashMap<>();

    /**
     * What to write for one input record.
     *
     * @param estate null for a command whose key names none
     * @param slices one, unless the record is too large for the journal
     * @param ownHeaders those of the record, if there is room for them
     */
    public record Copy(@Nullable String estate, List<Input> slices, Iterable<Header> ownHeaders) {}

    public Intake(Cluster cluster, Layout layout) {
        this.layout = layout;
        cluster.estates()
                .forEach(estate -> estate.hookTopics().forEach(topic -> estateOfTopic.put(topic, estate.name())));
    }

    /** Takes a record that is received at the time {@code now}. */
    public Copy copy(
            Source source, long recordTime, byte @Nullable [] key, byte @Nullable [] value, Headers headers, long now) {
        String hookEstate = estateOfTopic.get(source.topic());
        Long retriedFrom = hookEstate == null ? JournalHeaders.retriedFrom(headers) : null;
        Input.Channel channel = hookEstate != null
                ? Input.Channel.HOOK
                : retriedFrom == null ? Input.Channel.COMMAND : Input.Channel.RETRY;
        long timestamp = requireNonNullElse(retriedFrom, Math.max(0, recordTime));
        String estate = hookEstate != null ? hookEstate : estateOfCommand(key);
        String topicId = layout.topicId(source.topic());
        if (length(key) + length(value) + size(headers) <= layout.recordBytes() - TopicPlan.HEADER_BYTES) {
            return new Copy(
                    estate, List.of(new Input(source, topicId, 0, channel, timestamp, now, key, value)), headers);
        }
        // Compression let it into a topic that is no roomier than the journal. It goes on as a hook would have split
        // it.
        List<Input> slices = new ArrayList<>();
        for (byte[] slice : HookWriter.records(requireNonNullElse(value, new byte[0]), HookWriter.MAX_RECORD_BYTES)) {
            slices.add(new Input(source, topicId, slices.size(), channel, timestamp, now, null, slice));
        }
        return new Copy(estate, slices, List.of());
    }

    /** The dead letter of a command that belongs to no estate. */
    public DeadLetter withoutEstate(Input record) {
        return new DeadLetter(
                record,
                new Refusal(
                        Refusal.Reason.MALFORMED_MESSAGE,
                        "",
                        "The key of a command must be one of the estates " + layout.estates() + "."));
    }

    private @Nullable String estateOfCommand(byte @Nullable [] key) {
        if (key == null) {
            return layout.estates().size() == 1 ? layout.estates().get(0) : null;
        }
        String name = new String(key, UTF_8);
        return layout.estates().contains(name) ? name : null;
    }

    private static long size(Headers headers) {
        long size = 0;
        for (Header header : headers) {
            size += header.key().getBytes(UTF_8).length + length(header.value()) + 10;
        }
        return size;
    }

    private static long length(byte @Nullable [] bytes) {
        return bytes == null ? 0 : bytes.length;
    }
}
