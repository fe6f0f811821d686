package dev.topple.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.topple.broker.EmbeddedBroker;
import dev.topple.fixtures.Hive;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.server.policy.CreateTopicPolicy;
import org.junit.jupiter.api.Test;

/** A broker that keeps some settings of a topic to itself, as MSK Serverless does. */
public class HostedBrokerTest {
    /** The broker makes one of these by its name. */
    public static final class Policy implements CreateTopicPolicy {
        @Override
        public void validate(RequestMetadata request) {
            if (!request.topic().startsWith("__")
                    && Stream.of("segment.bytes", "delete.retention.ms").anyMatch(request.configs()::containsKey)) {
                throw new PolicyViolationException("That setting cannot be changed.");
            }
        }

        @Override
        public void configure(Map<String, ?> settings) {}

        @Override
        public void close() {}
    }

    @Test
    void makesItsCompactedTopicsWithoutTheSettingsThatAreRefused() {
        try (EmbeddedBroker broker = EmbeddedBroker.start(
                        Folders.fresh("kafka"), 0, Map.of("create.topic.policy.class.name", Policy.class.getName()));
                Deployment topple = new Deployment(broker.address())) {
            topple.estate("default", 1, topple.hookTopic()).set("topics.documents", "on");

            assertThat(topple.cli("doctor").status()).isZero();
            assertThat(Event.index(topple.runAndStop(Folders.fresh("data"), Hive.database("d"))))
                    .containsExactly("hive_db d@primary");
            assertThat(topple.topicSetting(topple.topics().documents(), "cleanup.policy"))
                    .isEqualTo("compact");
        }
    }
}
