package dev.topple.kafka;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ListMultimap;
import dev.topple.model.hook.Refusal;
import dev.topple.model.wire.JsonObject;
import dev.topple.model.wire.JsonOutput;
import dev.topple.model.wire.JsonValues;
import dev.topple.model.wire.WireLimits;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * The small topic on which the instances note what they must all agree on, and remember for good. Each record is a JSON
 * object whose field {@code topple} is its format. A record of format 1 is a claim, and one of format 2 says its {@code kind}.
 *
 * @see EstateRegistry
 * @see ClusterHistory
 * @see Skips
 */
final class EstatesTopic {
    static final String CLAIM = "claim";

    private static final int VERSION = 2;

    private final Cluster cluster;

    EstatesTopic(Cluster cluster) {
        this.cluster = cluster;
    }

    /** By kind, each in the order in which they were written. There are none while the topic does not exist. */
    ListMultimap<String, JsonObject> read() {
        ListMultimap<String, JsonObject> records = ArrayListMultimap.create();
        JsonValues json = new JsonValues(WireLimits.DEFAULT);
        try (TopicReader reader = TopicReader.toEnd(cluster, cluster.topics().estates())) {
            reader.forEachRemaining(record -> {
                try {
                    JsonObject note = json.read(requireNonNullElse(record.value(), new byte[0]));
                    long version = note.number("topple", 0);
                    if (version > VERSION) {
                        throw new ClusterException("Cannot read "
                                + cluster.topics().estates() + ": a later release wrote it. Run that release.");
                    }
                    if (version > 0) {
                        records.put(version == 1 ? CLAIM : note.text("kind"), note);
                    }
                } catch (Refusal e) {
                    // Topple did not write this record, so it says nothing, and it must not stop every start.
                }
            });
        }
        return records;
    }

    /** Returns once the broker has them. */
    void append(String kind, List<? extends Map<String, ?>> notes) {
        if (notes.isEmpty()) {
            return;
        }
        try (RecordSender sender = new RecordSender(cluster)) {
            for (Map<String, ?> note : notes) {
                Map<String, Object> fields = new LinkedHashMap<>(
                        kind.equals(CLAIM) ? Map.of("topple", 1) : ImmutableMap.of("topple", VERSION, "kind", kind));
                fields.putAll(note);
                sender.send(new ProducerRecord<>(cluster.topics().estates(), JsonOutput.of(fields)));
            }
            sender.flush();
        }
    }
}
