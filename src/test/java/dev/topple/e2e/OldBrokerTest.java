package dev.topple.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.io.Resources;
import dev.topple.kafka.BrokerVersion;
import dev.topple.kafka.ClusterException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Against a real broker of Kafka 2.8, the version that Atlas 2.4 embeds. */
class OldBrokerTest {
    private static Process broker;
    private static Deployment topple;

    @BeforeAll
    static void start() throws IOException {
        Path folder = Folders.fresh("old-broker");
        Path logs = Files.createDirectory(folder.resolve("logs"));
        Path output = folder.resolve("output.txt");
        int port;
        int controllerPort;
        try (ServerSocket first = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
                ServerSocket second = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            port = first.getLocalPort();
            controllerPort = second.getLocalPort();
        }
        Files.writeString(logs.resolve("meta.properties"), "version=1\nnode.id=1\ncluster.id=" + Uuid.randomUuid());
        Path settings =
                Files.writeString(folder.resolve("server.properties"), """
                process.roles=broker,controller
                node.id=1
                listeners=PLAINTEXT://127.0.0.1:%1$d,CONTROLLER://127.0.0.1:%2$d
                advertised.listeners=PLAINTEXT://127.0.0.1:%1$d
                listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
                controller.listener.names=CONTROLLER
                controller.quorum.voters=1@127.0.0.1:%2$d
                log.cleaner.enable=false
                log.dirs=%3$s
                """.formatted(port, controllerPort, logs));
        broker = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-Xmx256m",
                        "-cp",
                        Resources.toString(Resources.getResource("kafka-2.8.classpath"), UTF_8),
                        "kafka.Kafka",
                        settings.toString())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        topple = new Deployment("127.0.0.1:" + port);
        await().atMost(ToppleProcess.PATIENCE)
                .ignoreExceptions()
                .until(() -> !broker.isAlive()
                        || !topple.admin(admin -> admin.describeCluster().nodes())
                                .isEmpty());
        assertThat(broker.isAlive()).as(Files.readString(output)).isTrue();
        topple.estate("default", 1, topple.hookTopic());
    }

    @AfterAll
    static void stop() {
        broker.destroyForcibly().onExit().join();
        topple.close();
    }

    @Test
    void refusesItInOneLine() {
        try (Admin admin = topple.cluster().admin()) {
            assertThatThrownBy(() -> BrokerVersion.check(admin))
                    .isInstanceOf(ClusterException.class)
                    .hasMessageStartingWith("Cannot use broker 1: it is older than Kafka 3.0")
                    .hasMessageNotContaining("\n");
        }
    }

    @Test
    void acceptsACurrentBroker() {
        try (Deployment current = new Deployment();
                Admin admin = current.cluster().admin()) {
            assertThatCode(() -> BrokerVersion.check(admin)).doesNotThrowAnyException();
        }
    }
}
