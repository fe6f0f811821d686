package dev.topple.stream;

import dev.topple.kafka.Cluster;
import dev.topple.kafka.Layout;
import dev.topple.kafka.TopicSettings;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.AutoOffsetReset;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.StreamPartitioner;
import org.apache.kafka.streams.processor.TimestampExtractor;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;

/**
 * Two parts, joined by the journal. Each sink is named after its topic.
 *
 * <pre>
 * hook topics, commands -> intake -> journal -> graph -> entities, deletes, documents, dead letters, commands
 * </pre>
 */
final class ToppleTopology {
    private static final String GRAPH = "graph";
    private static final String INTAKE = "intake";

    private ToppleTopology() {}

    private static String sink(String processor, String destination) {
        return processor + ":" + destination;
    }

    static String graphSink(String topic) {
        return sink(GRAPH, topic);
    }

    static String intakeSink(String topic) {
        return sink(INTAKE, topic);
    }

    static String journalSink(String estate) {
        return sink("journal", estate);
    }

    static Topology of(Surroundings around) {
        ServiceSettings settings = around.settings();
        Layout layout = around.layout();
        Cluster cluster = settings.cluster();
        TopicSettings topics = cluster.topics();
        ByteArrayDeserializer in = new ByteArrayDeserializer();
        ByteArraySerializer out = new ByteArraySerializer();
        TimestampExtractor anyTimestamp = (record, partitionTime) -> Math.max(0, record.timestamp());
        Topology topology = new Topology();

        // The graph comes first, so that its tasks, and with them its local state, keep their numbers.
        topology.addSource(AutoOffsetReset.earliest(), "journal", anyTimestamp, in, in, topics.journal());
        topology.addProcessor(GRAPH, () -> new GraphProcessor(around), "journal");
        topology.addStateStore(store(), GRAPH);
        Stream.concat(topics.outputs().stream(), Stream.of(topics.commands()))
                .forEach(topic -> topology.addSink(graphSink(topic), topic, out, out, GRAPH));

        topology.addSource(
                AutoOffsetReset.earliest(),
                "hooks",
                anyTimestamp,
                in,
                in,
                cluster.inputTopics().toArray(String[]::new));
        topology.addProcessor(INTAKE, () -> new IntakeProcessor(settings, layout, around.meters()), "hooks");
        topology.addSink(intakeSink(topics.deadLetters()), topics.deadLetters(), out, out, INTAKE);
        for (String estate : layout.estates()) {

            topology.addSink(
                    journalSink(estate),
                    topics.journal(),
                    out,
                    out,
                    only(layout.estates().indexOf(estate)),
                    INTAKE);
        }
        return topology;
    }

    @SuppressWarnings("removal") // The interface has no other method that must be implemented.
    private static StreamPartitioner<byte[], byte[]> only(int partition) {
        Optional<Set<Integer>> chosen = Optional.of(Set.of(partition));
        return (topic, key, value, partitions) -> chosen;
    }

    /** With Streams' cache, a page that several messages change is logged once for each commit. */
    static StoreBuilder<KeyValueStore<byte[], byte[]>> store() {
        return Stores.keyValueStoreBuilder(
                        Stores.persistentKeyValueStore(Cluster.STORE), Serdes.ByteArray(), Serdes.ByteArray())
                .withCachingEnabled();
    }
}
