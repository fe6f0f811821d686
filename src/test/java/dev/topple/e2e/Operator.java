package dev.topple.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Someone who works on a running instance, through the command line and the API. */
record Operator(String url, String token) {
    static final String ADMIN = "admin-secret-0123456789";

    /** Gives the deployment an admin token named {@code ops}. */
    static Deployment withToken(Deployment topple) {
        return topple.set("http.tokens.ops.secret", ADMIN).set("http.tokens.ops.role", "admin");
    }

    Cli answering(String input, String... words) {
        return Cli.run(input, Map.of("TOPPLE_URL", url, "TOPPLE_TOKEN", token), List.of(words));
    }

    Cli tries(String... words) {
        return answering("", words);
    }

    /** The output of a command that must succeed. */
    @CanIgnoreReturnValue
    String runs(String... words) {
        Cli cli = tries(words);
        assertThat(cli.status()).as(cli.toString()).isZero();
        return cli.out();
    }

    @CanIgnoreReturnValue
    JsonNode json(String... words) {
        return parse(runs(
                Stream.concat(Stream.of(words), Stream.of("--format", "json")).toArray(String[]::new)));
    }

    JsonNode get(String path) {
        HttpResponse<String> response = Http.send(request(path));
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return parse(response.body());
    }

    HttpResponse<String> post(String path, String body) {
        return Http.send(request(path)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(body)));
    }

    HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(url + (path.startsWith("/api") ? "" : "/api/v1") + path))
                .header("Authorization", "Bearer " + token);
    }

    /** Every item of a list, page by page. The path must have a query. */
    List<JsonNode> all(String path) {
        List<JsonNode> items = new ArrayList<>();
        for (JsonNode page = get(path);
                ;
                page = get(path + "&cursor=" + page.get("next").asText())) {
            page.get("items").forEach(items::add);
            if (!page.has("next")) {
                return items;
            }
        }
    }

    static JsonNode parse(String json) {
        return Event.of(json.getBytes(UTF_8)).json();
    }
}
