package dev.topple.stream;

import dev.topple.graph.GraphState;
import dev.topple.graph.GraphStoreContract;
import dev.topple.kafka.Cluster;
import dev.topple.kafka.TopicPlan;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.Record;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** The contract on the service's own store: RocksDB, under Streams' cache and transaction buffer. */
class StreamsGraphStoreTest extends GraphStoreContract {
    @TempDir
    static Path folder;

    private final List<TopologyTestDriver> drivers = new ArrayList<>();

    @Override
    protected GraphState newState() {
        Topology topology = new Topology()
                .addSource("in", new ByteArrayDeserializer(), new ByteArrayDeserializer(), "in")
                .addProcessor("graph", Idle::new, "in")
                .addStateStore(ToppleTopology.store(), "graph");
        Cluster cluster = new Cluster("127.0.0.1:1", "contract" + drivers.size(), Map.of(), null, List.of());
        TopologyTestDriver driver =
                new TopologyTestDriver(topology, StreamsProperties.of(cluster, 1000, TopicPlan.recordBytes(0), folder));
        drivers.add(driver);
        return GraphState.on(StreamsKeyValues.of(driver.getKeyValueStore(Cluster.STORE)));
    }

    @AfterEach
    void close() {
        drivers.forEach(TopologyTestDriver::close);
    }

    private static final class Idle implements Processor<byte[], byte[], Void, Void> {
        @Override
        public void process(Record<byte[], byte[]> record) {}
    }
}
