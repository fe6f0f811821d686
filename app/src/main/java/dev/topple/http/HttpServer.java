package dev.topple.http;

import com.google.common.collect.ImmutableMap;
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
    static final String HEALTH = "/health/";
    private static final int MAX_HEADER_BYTES = 64 << 10;

    private final Javalin javalin;
    private final PrometheusMeterRegistry registry;
    private final String advertised;
    private final Set<String> endpoints = new TreeSet<>();
    private volatile @Nullable Running running;

    private record Running(Service service, ServiceSettings settings) {}

    public HttpServer(Listener listener, int port, LoadedModel model, PrometheusMeterRegistry registry) {
        this.registry = registry;
        String host = InetAddresses.toAddrString(listener.address());
        long heapBytes = Runtime.getRuntime().maxMemory();
        javalin = Javalin.create(config -> {
            listen(config, host, port, heapBytes);
            configure(config, new Guard(listener), new ReadBudget(heapBytes), model);
        });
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

    private static void listen(JavalinConfig config, String host, int port, long heapBytes) {
        config.jetty.addConnector((server, http) -> {
            http.setRequestHeaderSize(MAX_HEADER_BYTES);
            // Jetty would keep one for each connection, which is larger than all else that an idle one holds.
            http.setHeaderCacheSize(0);
            Connections connections = new Connections(server, http, heapBytes);
            connections.setHost(host);
            connections.setPort(port);
            return connections;
        });
        config.jetty.modifyServer(server -> server.setHandler(new WholeRequests()));
    }

    private void configure(JavalinConfig config, Guard guard, ReadBudget budget, LoadedModel model) {
        config.startup.showJavalinBanner = false;
        config.startup.showOldJavalinVersionWarning = false;
        config.events.handlerAdded(added -> {
            if (added.getHttpMethod().isHttpMethod()) {
                endpoints.add(added.getHttpMethod().name() + " " + added.getPath());
            }
        });
        config.routes.before(guard::screen);
        config.routes.before(WholeRequests::screen);
        Errors.register(config.routes);

        // These hold no entities, and need no token.
        config.staticFiles.add("/console", Location.CLASSPATH);
        if (HttpServer.class.getResource("/META-INF/resources/webjars") != null) {
            config.staticFiles.enableWebjars();
        }
        config.routes.get(HEALTH + "live", context -> health(context, true, List.of()));
        config.routes.get(HEALTH + "ready", this::ready);
        ApiDocument document = ApiDocument.load();
        config.routes.get(OPENAPI, context -> {
            document.parameterCheck(OPENAPI).accept(context);
            Routes.send(context, document.json());
        });

        config.routes.get("/metrics", context -> {
            guard.admit(context, Token.Access.READ);
            context.contentType("text/plain; version=0.0.4; charset=utf-8").result(registry.scrape());
        });
        Routes routes = new Routes(config.routes, guard, document, budget, this::started);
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
        running = new Running(service, settings);
    }

    private Backend started(Trees trees) {
        Running current = running;
        if (current == null) {
            throw new ApiException(ApiException.UNAVAILABLE, "Cannot answer yet: Topple is starting. Try again soon.");
        }
        return new Backend(current.service(), current.settings(), registry, trees);
    }

    /** An alert shows here, but leaves the instance ready: it still does its job. */
    private void ready(Context context) {
        Running current = running;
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
