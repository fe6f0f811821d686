package dev.topple.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.InetAddresses;
import dev.topple.kafka.Cluster;
import dev.topple.kafka.ClusterException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.internals.Exit;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;
import org.slf4j.LoggerFactory;

/** A real single-node KRaft broker that listens on loopback only and keeps its topics in a folder. */
public final class EmbeddedBroker implements AutoCloseable {
    /** The same for every embedded broker, so that a client can tell one from a real cluster. */
    public static final String CLUSTER_ID = "topple-embedded-kafkaA";

    private static final String HOST = "127.0.0.1";
    private static final String CONTROLLER = "CONTROLLER";

    private final KafkaRaftServer server;
    private final int port;

    private EmbeddedBroker(KafkaRaftServer server, int port) {
        this.server = server;
        this.port = port;
    }

    /** Port 0 takes any free one. */
    public static EmbeddedBroker start(Path folder, int port) {
        return start(folder, port, Map.of());
    }

    /** As {@link #start(Path, int)}, with further broker settings. */
    public static EmbeddedBroker start(Path folder, int wantedPort, Map<String, String> overrides) {
        int port = free(wantedPort);
        int controllerPort = free(0);
        Properties properties = new Properties();
        properties.putAll(Map.of(
                "process.roles",
                "broker,controller",
                "node.id",
                "1",
                "listeners",
                "PLAINTEXT://" + HOST + ":" + port + "," + CONTROLLER + "://" + HOST + ":" + controllerPort,
                "controller.listener.names",
                CONTROLLER,
                "controller.quorum.voters",
                "1@" + HOST + ":" + controllerPort,
                "log.dirs",
                folder.toAbsolutePath().toString()));
        for (String internal : List.of("offsets.topic", "transaction.state.log", "share.coordinator.state.topic")) {
            properties.putAll(Map.of(internal + ".replication.factor", "1", internal + ".num.partitions", "1"));
        }
        properties.putAll(Map.of(
                "transaction.state.log.min.isr", "1",
                "share.coordinator.state.topic.min.isr", "1",
                "group.initial.rebalance.delay.ms", "0",
                // After a crash, the broker may register again only once its old session has run out.
                "broker.heartbeat.interval.ms", "500",
                "broker.session.timeout.ms", "5000",
                "log.cleaner.dedupe.buffer.size", String.valueOf(16 << 20),
                "num.network.threads", "2",
                "num.io.threads", "2"));
        properties.putAll(overrides);
        format(folder.toAbsolutePath());
        explainHalts(folder.toAbsolutePath());
        KafkaRaftServer server = new KafkaRaftServer(KafkaConfig.fromProps(properties, false), Time.SYSTEM);
        server.startup();
        return new EmbeddedBroker(server, port);
    }

    public String address() {
        return HOST + ":" + port;
    }

    /** Creates those of the hook topics that are missing, as Atlas would have. */
    public static void createHookTopics(Cluster cluster) {
        try (Admin admin = cluster.admin()) {
            for (String topic : cluster.hookTopics()) {
                try {
                    ClusterException.await(admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1)))
                            .all());
                } catch (TopicExistsException e) {
                    // It is there from an earlier run.
                }
            }
        }
    }

    /** A broker that cannot go on ends the whole process, and says why only in Kafka's log, which is off. */
    private static void explainHalts(Path folder) {
        Exit.Procedure halt = (status, message) -> {
            LoggerFactory.getLogger(EmbeddedBroker.class)
                    .error(
                            "Cannot go on: the embedded broker has failed, with {} MiB free in {}. If the disk is full,"
                                    + " free some space and start again. Otherwise log.level=verbose shows the cause.",
                            folder.toFile().getUsableSpace() >> 20,
                            folder);
            Runtime.getRuntime().halt(1);
        };
        Exit.setHaltProcedure(halt);
        Exit.setExitProcedure(halt);
    }

    private static void format(Path folder) {
        if (Files.exists(folder.resolve("meta.properties"))) {
            return;
        }
        try {
            Files.createDirectories(folder);
            new Formatter()
                    .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
                    .setNodeId(1)
                    .setClusterId(CLUSTER_ID)
                    .setControllerListenerName(CONTROLLER)
                    .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
                    .addDirectory(folder.toString())
                    .setMetadataLogDirectory(folder.toString())
                    .run();
        } catch (Exception e) {
            throw new KafkaException(
                    "Cannot set up the embedded broker in " + folder + ". Choose another --data-dir.", e);
        }
    }

    private static int free(int port) {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddresses.forString(HOST))) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new ClusterException("Cannot start the embedded broker: port " + port
                    + " is in use. Choose another with --kafka-port, or use that broker with --bootstrap-servers.");
        }
    }

    @Override
    public void close() {
        server.shutdown();
        server.awaitShutdown();
    }
}
