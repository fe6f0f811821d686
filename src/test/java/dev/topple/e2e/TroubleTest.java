package dev.topple.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.net.HostAndPort;
import dev.topple.broker.EmbeddedBroker;
import dev.topple.fixtures.Hive;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What an operator meets, and the one line that each gives. */
class TroubleTest {
    private final Path data = Folders.fresh("data");

    @Test
    void namesABrokerThatDoesNotAnswerAndStillListsWhatItNeeds() throws IOException {
        try (ServerSocket silent = listener()) {
            Cli doctor = Cli.run(
                    "",
                    Map.of(
                            "TOPPLE_BOOTSTRAP_SERVERS", "127.0.0.1:" + silent.getLocalPort(),
                            "TOPPLE_APPLICATION_ID", "from-environment",
                            "TOPPLE_KAFKA_DEFAULT_API_TIMEOUT_MS", "300",
                            "TOPPLE_KAFKA_REQUEST_TIMEOUT_MS", "300"),
                    List.of("doctor"));

            assertThat(doctor.status()).isEqualTo(1);
            assertThat(doctor.err())
                    .hasLineCount(1)
                    .startsWith("Cannot reach Kafka")
                    .contains("--bootstrap-servers");
            assertThat(doctor.out()).contains("not checked", "--group from-environment");
        }
    }

    @Test
    void saysOnceThatTheBrokerHasGoneAndOnceThatItIsBack() {
        Path folder = Folders.fresh("kafka");
        EmbeddedBroker first = EmbeddedBroker.start(folder, 0);
        try (Deployment topple = new Deployment(first.address())) {
            ToppleProcess instance;
            try (first) {
                instance = topple.estate("default", 1, topple.hookTopic()).start(data);
                instance.awaitReady();
            }
            await().atMost(ToppleProcess.PATIENCE).until(() -> instance.metric("topple_kafka_reachable") == 0);
            assertThat(Http.get(instance.awaitReady() + "/health/ready").body()).contains("Cannot reach Kafka");

            try (EmbeddedBroker second = EmbeddedBroker.start(
                    folder, HostAndPort.fromString(first.address()).getPort())) {
                topple.send(Hive.database("d"));
                assertThat(Event.index(topple.settle())).containsExactly("hive_db d@primary");
                await().atMost(ToppleProcess.PATIENCE)
                        .until(() -> instance.output().contains("Kafka answers again"));
                assertThat(instance.stop()).isZero();
                assertThat(instance.output()).containsOnlyOnce("Cannot reach Kafka at " + second.address());
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"--http-port, --kafka-port", "--kafka-port, --http-port"})
    void namesAPortInUse(String taken, String free) throws IOException {
        try (ServerSocket other = listener()) {
            Cli run = Cli.run(List.of(
                    "run", "--data-dir", data.toString(), taken, String.valueOf(other.getLocalPort()), free, "0"));

            assertThat(run.status()).isEqualTo(1);
            assertThat(run.err()).hasLineCount(1).contains(other.getLocalPort() + "", "in use", taken);
        }
    }

    @Test
    void refusesADataFolderThatIsInUseAndLogsOnlyJsonWhenAsked() {
        try (Deployment topple = new Deployment().set("log.format", "json")) {
            ToppleProcess first = topple.start(data);
            await().atMost(ToppleProcess.PATIENCE).until(() -> first.output().contains("Ready at"));

            ToppleProcess second = topple.start(data);

            assertThat(second.awaitExit()).isEqualTo(1);
            assertThat(messages(second))
                    .singleElement()
                    .asString()
                    .contains("another Topple is using it", "--data-dir");
            topple.settle();
            assertThat(first.stop()).isZero();
            assertThat(messages(first)).endsWith("Stopped.");
        }
    }

    @Test
    void hasLeftTheGroupByTheTimeThatItExits() {
        try (Deployment topple = new Deployment().set("kafka.session.timeout.ms", 120_000)) {
            ToppleProcess instance = topple.start(data);
            topple.settle();

            assertThat(instance.stop()).isZero();

            ConsumerGroupDescription group = topple.admin(admin -> admin.describeConsumerGroups(List.of(topple.name))
                    .describedGroups()
                    .get(topple.name));
            assertThat(group.members()).isEmpty();
        }
    }

    @Test
    void namesADataFolderThatCannotBeWritten() throws IOException {
        Path file = Files.createFile(data.resolve("file"));

        Cli run = Cli.run(List.of("run", "--data-dir", file.toString()));

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err())
                .hasLineCount(1)
                .startsWith("Cannot write to " + file)
                .contains("--data-dir");
    }

    @ParameterizedTest
    @CsvSource({"TOPPLE_BOOTSTRAP_SERVER, TOPPLE_BOOTSTRAP_SERVERS", "TOPPLE_KAFKA_SECURITY_PROTOCL, security.protocol"
    })
    void namesAMisspeltVariable(String variable, String meant) {
        Cli run = Cli.run("", Map.of(variable, "x"), List.of("run", "--data-dir", data.toString()));

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).hasLineCount(1).contains("Did you mean '" + meant + "'");
    }

    @Test
    void namesKafkaSettingsThatContradictEachOther() {
        try (Deployment topple = new Deployment().set("kafka.commit.interval.ms", 3_600_000)) {
            Cli run = topple.cli("run", "--data-dir", data.toString());

            assertThat(run.status()).isEqualTo(2);
            assertThat(run.err())
                    .hasLineCount(1)
                    .startsWith("Cannot use the Kafka settings")
                    .contains("commit.interval.ms");
        }
    }

    private static List<String> messages(ToppleProcess process) {
        return process.output()
                .lines()
                .map(line -> Event.of(line.getBytes(UTF_8))
                        .json()
                        .get("formattedMessage")
                        .asText())
                .toList();
    }

    private static ServerSocket listener() throws IOException {
        return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    }
}
