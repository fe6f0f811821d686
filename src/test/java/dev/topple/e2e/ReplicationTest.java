package dev.topple.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.topple.broker.EmbeddedBroker;
import dev.topple.fixtures.Hive;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Three brokers, of which the first is also the controller. Kafka's own topics stay on that one. */
class ReplicationTest {
    private final EmbeddedBroker first = EmbeddedBroker.start(Folders.fresh("kafka"), 0);
    private final Deployment topple = new Deployment(first.address()).set("health.stallAfter", "2s");
    private final Map<Integer, KafkaRaftServer> others = new HashMap<>();
    private final Map<Integer, Path> folders = new HashMap<>();

    @AfterEach
    void stop() {
        topple.close();
        List.copyOf(others.keySet()).forEach(this::stopBroker);
        first.close();
    }

    @Test
    void aBrokerThatIsDownAtTheFirstStartDoesNotLowerReplicationAndTooFewReplicasAreNamed() throws Exception {
        topple.estate("default", 1, topple.hookTopic()).runAndStop(Folders.fresh("data"), Hive.database("d"));
        startBroker(2);
        startBroker(3);
        assertThat(topple.cli("doctor").out()).contains("PROBLEM: its replication factor is 1, and should be 3");
        stopBroker(3);

        topple.set("applicationId", "second").set("topics.prefix", "second.");
        ToppleProcess instance = topple.start(Folders.fresh("data"));
        assertThat(Event.index(topple.settle())).containsExactly("hive_db d@primary");
        String journal = topple.topics().journal();
        assertThat(topple.admin(admin -> admin.describeTopics(List.of(journal)).allTopicNames())
                        .get(journal)
                        .partitions()
                        .get(0)
                        .replicas())
                .hasSize(3);
        assertThat(topple.topicSetting(journal, "min.insync.replicas")).isEqualTo("2");

        stopBroker(2);
        topple.send(Hive.dropDatabase("d"));
        instance.awaitHealth(
                "DEGRADED",
                "Nothing of " + topple.hookTopic() + "-0 has been committed",
                "has only 1 of its 3 replicas in sync");
        assertThat(instance.metric("topple_lag_records")).isEqualTo(1);
        assertThat(instance.stop()).isZero();
        assertThat(instance.output()).contains("Stopping without a last commit");

        startBroker(2);
        assertThat(Event.index(topple.runAndStop(Folders.fresh("data")))).isEmpty();
    }

    @Test
    void aHookPartitionWithoutALeaderIsNamed() throws Exception {
        topple.set("topics.replication", 1)
                .estate("default", 1, topple.hookTopic())
                .runAndStop(Folders.fresh("data"), Hive.database("d"));
        startBroker(2);
        topple.admin(admin -> admin.createPartitions(
                        Map.of(topple.hookTopic(), NewPartitions.increaseTo(2, List.of(List.of(2)))))
                .all());
        ToppleProcess instance = topple.start(Folders.fresh("data"));
        instance.awaitHealth("\"UP\"");

        stopBroker(2);

        instance.awaitHealth("DEGRADED", topple.hookTopic() + "-1 has only", "no leader");
        assertThat(instance.metric("topple_stalled_seconds")).isPositive();
    }

    private void startBroker(int id) throws Exception {
        if (!folders.containsKey(id)) {
            folders.put(id, Folders.fresh("kafka"));
            new Formatter()
                    .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
                    .setNodeId(id)
                    .setClusterId(EmbeddedBroker.CLUSTER_ID)
                    .setControllerListenerName("CONTROLLER")
                    .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
                    .addDirectory(folders.get(id).toString())
                    .setMetadataLogDirectory(folders.get(id).toString())
                    .run();
        }
        ConfigResource controller = new ConfigResource(ConfigResource.Type.BROKER, "1");
        Properties properties = new Properties();
        properties.putAll(Map.of(
                "process.roles",
                "broker",
                "node.id",
                String.valueOf(id),
                "listeners",
                "PLAINTEXT://127.0.0.1:0",
                "controller.listener.names",
                "CONTROLLER",
                "controller.quorum.voters",
                topple.admin(admin -> admin.describeConfigs(List.of(controller)).all())
                        .get(controller)
                        .get("controller.quorum.voters")
                        .value(),
                "log.dirs",
                folders.get(id).toString(),
                "log.cleaner.dedupe.buffer.size",
                String.valueOf(16 << 20),
                "broker.heartbeat.interval.ms",
                "500"));
        others.put(id, new KafkaRaftServer(KafkaConfig.fromProps(properties, false), Time.SYSTEM));
        others.get(id).startup();
        awaitBrokers();
    }

    private void stopBroker(int id) {
        KafkaRaftServer broker = others.remove(id);
        broker.shutdown();
        broker.awaitShutdown();
        awaitBrokers();
    }

    private void awaitBrokers() {
        await().atMost(ToppleProcess.PATIENCE)
                .until(() ->
                        topple.admin(admin -> admin.describeCluster().nodes()).size() == 1 + others.size());
    }
}
