package dev.topple.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.collect.Sets;
import com.google.common.io.Closer;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import dev.topple.api.ApiJson;
import dev.topple.api.CascadeView;
import dev.topple.api.CommandView;
import dev.topple.api.DeadLetterView;
import dev.topple.api.EntityView;
import dev.topple.api.History;
import dev.topple.api.Hop;
import dev.topple.api.Outline;
import dev.topple.api.PlanView;
import dev.topple.api.Requests;
import dev.topple.api.StatusView;
import dev.topple.model.typedef.ModelLoader;
import dev.topple.settings.Settings;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Servers with no service behind them: a request that gets past the guard is answered with 503. */
class HttpServerTest {
    private static final String ADMIN = "admin-secret-0123456789";
    private static final String READER = "reader-secret-0123456789";
    private static final String JSON = "Content-Type: application/json";
    private static final HttpServer OPEN = start(Map.of());
    private static final HttpServer LOCKED = start(Map.of(
            "TOPPLE_HTTP_TOKENS_ON_CALL_SECRET",
            ADMIN,
            "TOPPLE_HTTP_TOKENS_ON_CALL_ROLE",
            "admin",
            "TOPPLE_HTTP_TOKENS_INDEXER_SECRET",
            READER));

    @AfterAll
    static void stop() {
        OPEN.close();
        LOCKED.close();
    }

    @Test
    void documentsEveryEndpointAndNoOther() throws IOException {
        JsonNode document = document();
        assertThat(document.get("paths")
                        .propertyStream()
                        .flatMap(path -> path.getValue()
                                .propertyStream()
                                .map(method -> Ascii.toUpperCase(method.getKey()) + " " + path.getKey())))
                .containsExactlyInAnyOrderElementsOf(
                        Sets.filter(OPEN.endpoints(), endpoint -> !endpoint.contains("/internal/")));
        assertThat(document.findValuesAsText("$ref"))
                .isNotEmpty()
                .noneMatch(reference -> document.at(reference.substring(1)).isMissingNode());
    }

    @ParameterizedTest
    @ValueSource(
            classes = {
                EntityView.class,
                Hop.class,
                Outline.class,
                Outline.Group.class,
                Outline.Branch.class,
                PlanView.class,
                CascadeView.class,
                History.class,
                History.Incarnation.class,
                CommandView.class,
                DeadLetterView.class,
                StatusView.class,
                StatusView.EstateStatus.class,
                StatusView.Load.class,
                Requests.Delete.class,
                Requests.RestoreUnder.class,
                Requests.Purge.class,
                Requests.Republish.class,
                Requests.Retry.class
            })
    void documentsEveryField(Class<?> type) throws IOException {
        assertThat(document()
                        .at("/components/schemas/" + type.getSimpleName().replace("View", "") + "/properties")
                        .propertyStream()
                        .map(Map.Entry::getKey))
                .containsExactlyElementsOf(Stream.of(type.getRecordComponents())
                        .map(RecordComponent::getName)
                        .toList());
    }

    @Test
    void asksForATokenOnEveryEndpointButHealthAndTheDocument() throws IOException {
        for (String endpoint : LOCKED.endpoints()) {
            String request = endpoint.replaceAll("\\{\\w+}", "x");
            boolean open = endpoint.contains("/health/") || endpoint.endsWith("openapi.json");
            assertThat(ask(LOCKED, request, JSON).startsWith("HTTP/1.1 401"))
                    .as(endpoint)
                    .isEqualTo(!open);
            assertThat(ask(LOCKED, request, JSON, "Authorization: Bearer " + READER)
                            .contains("it is read-only"))
                    .as(endpoint)
                    .isEqualTo(!endpoint.startsWith("GET") && !endpoint.contains("/internal/"));
        }
    }

    @Test
    void takesATokenAsBearerOrAsPassword() throws IOException {
        String basic = Base64.getEncoder().encodeToString(("anyone:" + READER).getBytes(UTF_8));
        assertThat(ask(LOCKED, "GET /metrics", "Authorization: Basic " + basic)).startsWith("HTTP/1.1 200");
        assertThat(ask(LOCKED, "POST /api/v1/republish", JSON, "Authorization: Bearer " + ADMIN))
                .startsWith("HTTP/1.1 503")
                .contains("Topple is starting");
        for (String wrong : List.of("Bearer " + ADMIN + "0", "Bearer", "Basic !", "Basic eA==")) {
            assertThat(ask(LOCKED, "GET /metrics", "Authorization: " + wrong))
                    .startsWith("HTTP/1.1 401")
                    .doesNotContain(ADMIN);
        }
    }

    @Test
    void servesTheConsoleAndWebJarsWithoutAToken() throws IOException {
        assertThat(ask(LOCKED, "GET /"))
                .startsWith("HTTP/1.1 200")
                .contains("<title>", "default-src 'self'", "frame-ancestors 'none'");
        assertThat(ask(LOCKED, "GET /webjars/sample/1/sample.js")).contains("export const sample");
        assertThat(ask(LOCKED, "GET /nothing")).startsWith("HTTP/1.1 404").contains("{\"error\":");
    }

    @Test
    void refusesPagesOfOtherOrigins() throws IOException {
        assertThat(ask(OPEN, "GET /metrics", "Origin: http://" + OPEN.advertised(), "Sec-Fetch-Site: same-origin"))
                .startsWith("HTTP/1.1 200");
        for (String header : List.of(
                "Origin: http://other.example",
                "Origin: null",
                "Origin: http://127.0.0.1:1",
                "Sec-Fetch-Site: same-site",
                "Host: rebound.example",
                "Host: 127.0.0.1.example")) {
            assertThat(ask(OPEN, "GET /metrics", header))
                    .as(header)
                    .startsWith("HTTP/1.1 403")
                    .doesNotContain("Access-Control");
        }
        assertThat(ask(OPEN, "POST /api/v1/republish", "Content-Type: text/plain; application/json"))
                .startsWith("HTTP/1.1 415");
    }

    @Test
    void refusesToListenOffLoopbackWithoutAToken() {
        assertThatThrownBy(() -> listener(Map.of("TOPPLE_HTTP_HOST", "0.0.0.0")))
                .hasMessageStartingWith("Cannot listen on 0.0.0.0 without a token");
    }

    @Test
    void neverAdvertisesAWildcard() {
        String host = listener(Map.of("TOPPLE_HTTP_HOST", "0.0.0.0", "TOPPLE_HTTP_TOKENS_A_SECRET", ADMIN))
                .advertisedHost();
        assertThat(InetAddresses.forString(host).isAnyLocalAddress()).isFalse();
    }

    @Test
    void refusesABadTokenWithoutShowingIt() {
        assertThatThrownBy(() -> listener(Map.of("TOPPLE_HTTP_TOKENS_A_SECRET", "hunter2")))
                .hasMessageContaining("16 or more")
                .hasMessageNotContaining("hunter2");
        assertThatThrownBy(() -> listener(Map.of("TOPPLE_HTTP_TOKENS_A", ADMIN)))
                .hasMessageContaining("http.tokens.NAME.secret")
                .hasMessageNotContaining(ADMIN);
        assertThatThrownBy(() ->
                        listener(Map.of("TOPPLE_HTTP_TOKENS_A_SECRET", ADMIN, "TOPPLE_HTTP_TOKENS_B_SECRET", ADMIN)))
                .hasMessageContaining("the same secret");
    }

    @Test
    void everyReadRefusesAParameterThatItWouldIgnore() throws IOException {
        for (String endpoint : Sets.filter(OPEN.endpoints(), each -> each.startsWith("GET /api/v1/"))) {
            assertThat(ask(OPEN, endpoint.replace("{id}", "x") + "?newest=1"))
                    .as(endpoint)
                    .startsWith("HTTP/1.1 400")
                    .contains("it takes no parameter 'newest'");
        }
        assertThat(ask(OPEN, "GET /api/v1/cascades?since=1d")).contains("It takes cursor, estate, limit.");
        assertThat(ask(OPEN, "GET /api/v1/cascades?limit=1&limit=2")).contains("'limit' is given more than once");
        assertThat(ask(OPEN, "GET /api/v1/cascades?limit=1&estate=a&estate=b")).contains("Topple is starting");
        assertThat(ask(OPEN, "GET /api/atlas/v2/types/typedefs?newest=1")).startsWith("HTTP/1.1 200");
    }

    @Test
    void aReadTokenCannotAskForADryRunAsAnotherInstanceWould() throws IOException {
        String token = "Authorization: Bearer " + READER;
        assertThat(ask(LOCKED, "POST /internal/questions/DryRun", JSON, token)).contains("it is read-only");
        assertThat(ask(LOCKED, "POST /internal/questions/Explain", JSON, token)).contains("Topple is starting");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Authorization: Bearer " + ADMIN + "\r\n\r\n{",
                "\r\n{",
                "Authorization: Bea",
            })
    void halfSentRequestsKeepNobodyElseWaiting(String end) throws IOException {
        try (Closer stalled = Closer.create()) {
            for (int i = 0; i < 300; i++) {
                stalled.register(begin(2, end));
            }

            assertThat(ask(LOCKED, "GET /health/live")).startsWith("HTTP/1.1 200");
            assertThat(ask(LOCKED, "GET /metrics", "Authorization: Bearer " + READER))
                    .startsWith("HTTP/1.1 200");
        }
    }

    @Test
    void answersARequestWhoseBodyComesLate() throws IOException {
        try (Socket slow = begin(8, "Authorization: Bearer " + ADMIN + "\r\n\r\n{\"a\":")) {
            assertThat(ask(LOCKED, "GET /health/live")).startsWith("HTTP/1.1 200");
            slow.getOutputStream().write(" 1}".getBytes(UTF_8));

            assertThat(new String(slow.getInputStream().readAllBytes(), UTF_8)).contains("it takes no field 'a'");
        }
    }

    @Test
    void aBodyThatEndsEarlyIsTheFaultOfTheClient() throws IOException {
        try (Socket cut = begin(8, "Authorization: Bearer " + ADMIN + "\r\n\r\n{}")) {
            cut.shutdownOutput();

            assertThat(new String(cut.getInputStream().readAllBytes(), UTF_8))
                    .contains(" 400 ", "its body did not arrive whole");
        }
    }

    @Test
    void closesTheConnectionThatHasStalledLongestOnceTheyHoldTooMuch() throws IOException {
        String longHeader = "Filler: " + "x".repeat(60_000);
        // Each counts for nearly 2 MiB, and together they may have a sixteenth of the heap, or 48 MiB.
        long enough = 30 + (Runtime.getRuntime().maxMemory() >> 24);
        try (Closer stalled = Closer.create()) {
            Socket oldest = stalled.register(begin(2, ""));
            for (int i = 0; i < enough; i++) {
                stalled.register(begin(2, longHeader));
            }

            assertThat(oldest.getInputStream().read()).isEqualTo(-1);
            assertThat(ask(LOCKED, "GET /health/live")).startsWith("HTTP/1.1 200");
        }
    }

    /** Sends the start of a POST, and no more. */
    private static Socket begin(int bodyBytes, String end) throws IOException {
        Socket socket = connect(LOCKED);
        socket.getOutputStream()
                .write(("POST /api/v1/republish HTTP/1.0\r\n" + JSON + "\r\nContent-Length: " + bodyBytes + "\r\n"
                                + end)
                        .getBytes(UTF_8));
        return socket;
    }

    /** A read gives up before the server would give up on a stalled client, which takes 30 seconds. */
    private static Socket connect(HttpServer server) throws IOException {
        Socket socket = new Socket(
                InetAddress.getLoopbackAddress(),
                HostAndPort.fromString(server.advertised()).getPort());
        socket.setSoTimeout(20_000);
        return socket;
    }

    private static JsonNode document() throws IOException {
        String response = ask(OPEN, "GET " + HttpServer.OPENAPI);
        return ApiJson.MAPPER.readTree(response.substring(response.indexOf("\r\n\r\n")));
    }

    private static Listener listener(Map<String, String> environment) {
        return Listener.of(new Settings(List.of(), environment, Map.of()));
    }

    private static HttpServer start(Map<String, String> environment) {
        return new HttpServer(
                listener(environment),
                0,
                ModelLoader.load(List.of(), List.of()),
                new PrometheusMeterRegistry(PrometheusConfig.DEFAULT));
    }

    /** On a plain socket, since Java's client will not send a Host header of one's choice. */
    private static String ask(HttpServer server, String request, String... headers) throws IOException {
        try (Socket socket = connect(server)) {
            String host = Stream.of(headers).anyMatch(header -> header.startsWith("Host:"))
                    ? ""
                    : "Host: " + server.advertised() + "\r\n";
            socket.getOutputStream()
                    .write((request + " HTTP/1.0\r\n" + host
                                    + Stream.of(headers)
                                            .map(header -> header + "\r\n")
                                            .collect(joining()) + "\r\n")
                            .getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8).replaceFirst("^HTTP/1.0", "HTTP/1.1");
        }
    }
}
