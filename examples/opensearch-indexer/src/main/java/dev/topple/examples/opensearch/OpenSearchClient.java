package dev.topple.examples.opensearch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends requests that are safe to repeat, and repeats them for as long as OpenSearch is away or busy. */
final class OpenSearchClient {
    private static final Logger LOG = LoggerFactory.getLogger(OpenSearchClient.class);
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final long FIRST_PAUSE_MILLIS = 100;
    private static final long LONGEST_PAUSE_MILLIS = 30_000;

    record Answer(int status, String text) {
        JsonNode json() {
            try {
                return JSON.readTree(text);
            } catch (JsonProcessingException e) {
                return MissingNode.getInstance();
            }
        }

        JsonNode requireSuccess() {
            if (status != 200) {
                throw new IndexException("OpenSearch answered " + status + ": " + text);
            }
            return json();
        }
    }

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(10))
            .build();
    private final HttpRequest.Builder template =
            HttpRequest.newBuilder().timeout(Duration.ofMinutes(2)).header("Content-Type", "application/json");
    private final String base;

    OpenSearchClient(URI url, @Nullable String user, @Nullable String password) {
        base = url.toString().replaceFirst("/*$", "/");
        if (user != null) {
            byte[] credentials = (user + ":" + requireNonNullElse(password, "")).getBytes(UTF_8);
            template.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(credentials));
        }
    }

    static boolean isTransient(int status) {
        return status == 429 || status >= 500;
    }

    Answer send(String method, String path, String body) throws InterruptedException {
        return send(method, path, body, answer -> false);
    }

    /** @param partlyBusy finds a transient fault within an answer that is itself a success */
    Answer send(String method, String path, String body, Predicate<JsonNode> partlyBusy) throws InterruptedException {
        HttpRequest request = template.copy()
                .uri(URI.create(base + path))
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .build();
        for (long pause = FIRST_PAUSE_MILLIS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
            try {
                HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());
                Answer answer = new Answer(response.statusCode(), response.body());
                if (!isTransient(answer.status()) && !partlyBusy.test(answer.json())) {
                    return answer;
                }
                LOG.warn(
                        "OpenSearch did not take all of {} {} (status {}). Trying again in {} ms.",
                        method,
                        path,
                        answer.status(),
                        pause);
            } catch (IOException e) {
                LOG.warn("Cannot reach OpenSearch: {}. Trying again in {} ms.", e.toString(), pause);
            }
            Thread.sleep(pause);
        }
    }
}
