package dev.topple.kafka;

import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClusterTest {
    @ParameterizedTest
    @CsvSource({
        "request.timeout.ms, 30000",
        "admin.request.timeout.ms, 120000",
        "request.timeout.ms, 1000",
        "default.api.timeout.ms, 5000",
        "default.api.timeout.ms, 60000"
    })
    void noDefaultOfToppleClashesWithATimeoutOfTheUser(String key, String millis) throws IOException {
        try (ServerSocket silentBroker = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            Cluster cluster = new Cluster(
                    "localhost:" + silentBroker.getLocalPort(),
                    "topple",
                    Map.of(key, millis),
                    new TopicSettings("j", "c", "s", "e", "d", null, "l", null, 1, null, null),
                    List.of());

            assertThatCode(() -> {
                        cluster.admin().close(Duration.ZERO);
                        cluster.producer().close(Duration.ZERO);
                        cluster.consumer().close();
                    })
                    .doesNotThrowAnyException();
        }
    }
}
