package dev.topple.http;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableMap;
import dev.topple.api.ApiException;
import dev.topple.model.hook.Refusal;
import dev.topple.model.wire.Printable;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import java.util.Map;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends each failure as {@code {"error"}}, or under Atlas's paths as {@code {"errorCode", "errorMessage"}}. */
final class Errors {
    private static final Logger LOG = LoggerFactory.getLogger(Errors.class);

    private Errors() {}

    static void register(RoutesConfig routes) {
        routes.exception(
                ApiException.class, (error, context) -> send(context, error.status(), null, error.getMessage()));
        routes.exception(
                AtlasError.class, (error, context) -> send(context, error.status(), error.code, error.getMessage()));
        routes.exception(
                Refusal.class,
                (error, context) ->
                        send(context, ApiException.BAD_REQUEST, null, "Cannot read the request. " + error.detail()));
        routes.exception(
                HttpResponseException.class,
                (error, context) -> send(
                        context,
                        error.getStatus(),
                        null,
                        "Cannot answer: " + error.getMessage() + ". See " + HttpServer.OPENAPI + "."));
        routes.exception(
                KafkaException.class,
                (error, context) -> send(
                        context,
                        ApiException.UNAVAILABLE,
                        null,
                        "Cannot use Kafka: " + error.getMessage()
                                + " A command may have arrived all the same, so look before you send it again."));
        routes.exception(Exception.class, (error, context) -> {
            LOG.warn(
                    "Cannot answer {} {}: {}",
                    context.method(),
                    Printable.of(context.path()),
                    Printable.of(Throwables.getStackTraceAsString(error)));
            send(context, 500, null, "Cannot answer: Topple failed, which is a bug. Its log has the cause.");
        });
    }

    private static void send(Context context, int status, @Nullable String atlasCode, @Nullable String message) {
        Routes.send(
                context.status(status),
                context.path().startsWith(AtlasEntityRoutes.V2)
                        ? ImmutableMap.of(
                                "errorCode",
                                "ATLAS-" + requireNonNullElse(atlasCode, status + "-00-000"),
                                "errorMessage",
                                String.valueOf(message))
                        : Map.of("error", String.valueOf(message)));
    }
}
