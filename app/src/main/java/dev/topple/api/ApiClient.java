package dev.topple.api;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Calls one instance. Every failure is an {@link ApiException}, with status 503 if no answer came. Safe for several threads. */
public final class ApiClient {
    private static final Duration PATIENCE = Duration.ofMinutes(5);
    private static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(5))
            .build();

    private final String url;
    private final @Nullable String authorization;

    /** @param authorization the header's value */
    public ApiClient(String url, @Nullable String authorization) {
        this.url = CharMatcher.is('/').trimTrailingFrom(url);
        this.authorization = authorization;
    }

    public <T> T get(Address address, Class<T> type) {
        return send(request(address), ApiJson.MAPPER.constructType(type));
    }

    public <T> Page<T> page(Address address, Class<T> item) {
        return send(request(address), ApiJson.MAPPER.getTypeFactory().constructParametricType(Page.class, item));
    }

    public <T> T post(Address address, Object body, Class<T> type) {
        return send(
                request(address)
                        .header("Content-Type", "application/json")
                        .POST(HttpRequest.BodyPublishers.ofString(ApiJson.write(body))),
                ApiJson.MAPPER.constructType(type));
    }

    private HttpRequest.Builder request(Address address) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(url + address.text())).timeout(PATIENCE);
        return authorization == null ? request : request.header("Authorization", authorization);
    }

    @SuppressWarnings("TypeParameterUnusedInFormals") // The JavaType says what T is.
    private <T> T send(HttpRequest.Builder request, JavaType type) {
        HttpResponse<byte[]> response = exchange(request.build());
        try {
            if (response.statusCode() / 100 == 2) {
                return ApiJson.MAPPER
                        .readerFor(type)
                        .without(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                        .readValue(response.body());
            }
            JsonNode error = ApiJson.MAPPER.readTree(response.body()).path("error");
            throw error.isTextual() ? new ApiException(response.statusCode(), error.asText()) : foreign(response);
        } catch (IOException e) {
            throw foreign(response);
        }
    }

    private ApiException foreign(HttpResponse<?> response) {
        return new ApiException(
                ApiException.UNAVAILABLE,
                "Cannot read the answer of " + url + " (status " + response.statusCode()
                        + "): it is not Topple's. Check the address.");
    }

    private HttpResponse<byte[]> exchange(HttpRequest request) {
        try {
            return HTTP.send(request, HttpResponse.BodyHandlers.ofByteArray());
        } catch (IOException e) {
            throw new ApiException(
                    ApiException.UNAVAILABLE,
                    "Cannot reach Topple at " + url + ": " + (e instanceof ConnectException ? "no connection" : e)
                            + ". Check that it runs, and check the address.");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ApiException(ApiException.UNAVAILABLE, "Cannot wait for " + url + ": this process is stopping.");
        }
    }
}
