package dev.topple.http;

import com.google.common.collect.ImmutableMap;
import dev.topple.model.wire.JsonOutput;
import dev.topple.stream.Service;
import io.javalin.Javalin;
import io.javalin.http.Context;
import io.javalin.util.JavalinBindException;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Answers from the moment that the process is up, so that a probe can tell starting from dead. */
public final class HttpServer implements AutoCloseable {
    private final Javalin javalin;
    private final PrometheusMeterRegistry registry;
    private volatile @Nullable Service service;

    public HttpServer(String host, int port, PrometheusMeterRegistry registry) {
        this.registry = registry;
        javalin = Javalin.create(config -> {
            config.startup.showJavalinBanner = false;
            config.startup.showOldJavalinVersionWarning = false;
            config.routes.get("/health/live", context -> health(context, true, List.of()));
            config.routes.get("/health/ready", this::ready);
            config.routes.get("/metrics", this::metrics);
        });
        try {
            javalin.start(host, port);
        } catch (JavalinBindException e) {
            throw new UncheckedIOException(
                    "Cannot listen on " + host + ":" + port + ": the port is in use. Choose another with --http-port.",
                    new IOException(e));
        }
    }

    public int port() {
        return javalin.port();
    }

    public void serve(Service started) {
        service = started;
    }

    /** An alert shows here, but leaves the instance ready: it still does its job. */
    private void ready(Context context) {
        Service current = service;
        health(context, current != null && current.isReady(), current == null ? List.of() : current.alerts());
    }

    private static void health(Context context, boolean up, List<String> alerts) {
        context.status(up ? 200 : 503)
                .contentType("application/json")
                .result(JsonOutput.of(ImmutableMap.of(
                        "status", !up ? "DOWN" : alerts.isEmpty() ? "UP" : "DEGRADED", "alerts", alerts)));
    }

    private void metrics(Context context) {
        context.contentType("text/plain; version=0.0.4; charset=utf-8").result(registry.scrape());
    }

    @Override
    public void close() {
        javalin.stop();
    }
}
