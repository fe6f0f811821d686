package dev.topple.e2e;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.topple.fixtures.Hive;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the dashboard, the alert rules, the manual and the image's health check against an instance that has a token. */
class MonitoringTest {
    private static final Path HOME = Path.of(System.getProperty("topple.home"));
    private static final String TOKEN = "only-for-this-test";
    private static final String METRIC = "\\b((?:topple|jvm)_\\w+)";

    private static Deployment topple;
    private static ToppleProcess instance;
    private static String scraped;

    @BeforeAll
    static void scrape() {
        topple = new Deployment().set("http.tokens.metrics.secret", TOKEN);
        instance = topple.start(Folders.fresh("data"));
        topple.send(Hive.database("d"), Hive.dropDatabase("d"));
        topple.settle();
        scraped = Http.send(HttpRequest.newBuilder(URI.create(instance.awaitReady() + "/metrics"))
                        .header("Authorization", "Bearer " + TOKEN))
                .body();
    }

    @AfterAll
    static void stop() {
        topple.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"docker/grafana/dashboard.json", "docker/prometheus/alerts.yml"})
    void everyMetricThatIsQueriedExists(String file) throws IOException {
        assertThat(find(METRIC, Files.readString(HOME.resolve(file))))
                .isNotEmpty()
                .isSubsetOf(find("(?m)^" + METRIC, scraped));
    }

    @Test
    void theManualListsEveryMetricOfTopples() throws IOException {
        assertThat(find("\\| `(topple_\\w+)` \\|", Files.readString(HOME.resolve("docs/operations.md"))))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(find("# TYPE (topple_\\w+)(?<!_max) ", scraped));
    }

    @Test
    void theImagesHealthCheckPassesWithoutAToken() throws IOException {
        assertThat(healthCheck(URI.create(instance.awaitReady()).getPort())).isZero();
    }

    private static int healthCheck(int port) throws IOException {
        ProcessBuilder check =
                new ProcessBuilder("bash", HOME.resolve("docker/health").toString());
        check.environment().put("TOPPLE_HTTP_PORT", String.valueOf(port));
        return check.start().onExit().join().exitValue();
    }

    private static Set<String> find(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .collect(toSet());
    }
}
