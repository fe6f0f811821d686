package dev.topple.e2e;

import com.google.common.base.Suppliers;
import dev.topple.broker.EmbeddedBroker;
import java.util.function.Supplier;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.kafka.KafkaContainer;

/**
 * The real broker that the tests share: Testcontainers' Kafka where Docker answers, and the embedded one elsewhere.
 * Tests keep apart by the names of their topics.
 */
final class Kafka {
    private static final Supplier<String> ADDRESS = Suppliers.memoize(Kafka::start);

    private Kafka() {}

    static String address() {
        return ADDRESS.get();
    }

    private static String start() {
        if (DockerClientFactory.instance().isDockerAvailable()) {
            KafkaContainer container = new KafkaContainer("apache/kafka:4.4.0");
            container.start();
            return container.getBootstrapServers();
        }
        return EmbeddedBroker.start(Folders.fresh("kafka"), 0).address();
    }
}
