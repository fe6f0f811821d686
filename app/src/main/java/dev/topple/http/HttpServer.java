package dev.topple.http;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.common.collect.ImmutableMap;
import com.google.common.io.Resources;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import dev.topple.api.Address;
import dev.topple.api.ApiException;
import dev.topple.model.typedef.LoadedModel;
import dev.topple.settings.Token;
import dev.topple.stream.Service;
import dev.topple.stream.ServiceSettings;
import io.javalin.Javalin;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.staticfiles.Location;
import io.javalin.util.JavalinBindException;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Answers from the moment that the process is up, so that a probe can tell starting from dead. */
public final class HttpServer implements AutoCloseable {
    static final String OPENAPI = Address.V1 + "/openapi.json";
    private static final int MAX_HEADER_BYTES = 64 << 10;

    private final Javalin javalin;
    private final PrometheusMeterRegistry registry;
    private final String advertised;
    private final Set<String> endpoints = new TreeSet<>();
    private volatile @Nullable Backend backend;

    public HttpServer(Listener listener, int port, LoadedModel model, PrometheusMeterRegistry registry) {
        this.registry = registry;
        javalin = Javalin.create(config -> configure(config, new Guard(listener), model));
        String host = InetAddresses.toAddrString(listener.address());
        try {
            javalin.start(host, port);
        } catch (JavalinBindException e) {
            throw new UncheckedIOException(
                    "Cannot listen on " + host + ":" + port + ": the port is in use. Choose another with --http-port.",
                    new IOException(e));
        }
        advertised =
                HostAndPort.fromParts(listener.advertisedHost(), javalin.port()).toString();
    }

    private void configure(JavalinConfig config, Guard guard, LoadedModel model) {
        config.startup.showJavalinBanner = false;
        config.startup.showOldJavalinVersionWarning = false;
        config.http.maxRequestSize = Call.MAX_BODY_BYTES;
        config.jetty.modifyHttpConfiguration(http -> http.setRequestHeaderSize(MAX_HEADER_BYTES));
        config.events.handlerAdded(added -> {
            if (added.getHttpMethod().isHttpMethod()) {
                endpoints.add(added.getHttpMethod().name() + " " + added.getPath());
            }
        });
        config.routes.before(guard::screen);
        Errors.register(config.routes);

        // These hold no entities, and need no token.
        config.staticFiles.add("/console", Location.CLASSPATH);
        if (HttpServer.class.getResource("/META-INF/resources/webjars") != null) {
            config.staticFiles.enableWebjars();
        }
        config.routes.get("/health/live", context -> health(context, true, List.of()));
        config.routes.get("/health/ready", this::ready);
        config.routes.get(
                OPENAPI,
                context -> Routes.send(
                        context,
                        new YAMLMapper()
                                .readTree(Resources.toByteArray(
                                        Resources.getResource(HttpServer.class, "openapi.yaml")))));

        config.routes.get("/metrics", context -> {
            guard.admit(context, Token.Access.READ);
            context.contentType("text/plain; version=0.0.4; charset=utf-8").result(registry.scrape());
        });
        Routes routes = new Routes(config.routes, guard, this::started);
        Estates.register(routes);
        Dispatch.register(routes);
        StatusRoutes.register(routes);
        EntityRoutes.register(routes);
        PlanRoutes.register(routes);
        CascadeRoutes.register(routes);
        CommandRoutes.register(routes);
        BackfillRoutes.register(routes);
        DeadLetterRoutes.register(routes);
        AtlasEntityRoutes.register(routes);
        AtlasTypeRoutes.register(routes, model);
    }

    /** The {@code host:port} at which others reach it. */
    public String advertised() {
        return advertised;
    }

    /** As in {@code GET /health/live}. */
    Set<String> endpoints() {
        return endpoints;
    }

    public void serve(Service service, ServiceSettings settings) {
        backend = new Backend(service, settings, registry, new Trees());
    }

    private Backend started() {
        Backend current = backend;
        if (current == null) {
            throw new ApiException(ApiException.UNAVAILABLE, "Cannot answer yet: Topple is starting. Try again soon.");
        }
        return current;
    }

    /** An alert shows here, but leaves the instance ready: it still does its job. */
    private void ready(Context context) {
        Backend current = backend;
        health(
                context,
                current != null && current.service().isReady(),
                current == null ? List.of() : current.service().alerts());
    }

    private static void health(Context context, boolean up, List<String> alerts) {
        Routes.send(
                context.status(up ? 200 : 503),
                ImmutableMap.of("status", !up ? "DOWN" : alerts.isEmpty() ? "UP" : "DEGRADED", "alerts", alerts));
    }

    @Override
    public void close() {
        javalin.stop();
    }
}
