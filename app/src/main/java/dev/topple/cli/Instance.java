package dev.topple.cli;

import com.google.common.base.Throwables;
import com.google.common.io.Closer;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.broker.EmbeddedBroker;
import dev.topple.http.HttpServer;
import dev.topple.http.Listener;
import dev.topple.kafka.Cluster;
import dev.topple.kafka.Topics;
import dev.topple.rules.DeleteRules;
import dev.topple.settings.Setting;
import dev.topple.settings.SettingsException;
import dev.topple.stream.Service;
import dev.topple.stream.ServiceSettings;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running Topple: the HTTP server, the embedded broker if there is one, and the service. */
final class Instance implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(Instance.class);
    private static final Duration POLL = Duration.ofMillis(50);

    private final Closer closer = Closer.create();
    private final CompletableFuture<Void> stop;
    private @Nullable Service service;
    private String url = "";
    private Cluster cluster;

    /** It gives up waiting once {@code stop} is complete. */
    Instance(Cluster cluster, CompletableFuture<Void> stop) {
        this.cluster = cluster;
        this.stop = stop;
    }

    /** For a command that needs Kafka while the service is down. An embedded broker is down with it, so this starts that. */
    static Instance whileStopped(Setup setup) throws IOException {
        Instance instance = new Instance(setup.cluster(), new CompletableFuture<>());
        Path dataFolder = setup.settings.path(Setting.DATA_DIR);
        if (setup.settings.get(Setting.BOOTSTRAP_SERVERS).isEmpty()) {
            if (!Files.isDirectory(dataFolder.resolve("kafka"))) {
                throw new SettingsException("Cannot find the embedded broker's topics in " + dataFolder.toAbsolutePath()
                        + ". Give the service's --data-dir, or its --bootstrap-servers.");
            }
            instance.startBroker(dataFolder, 0);
        }
        return instance;
    }

    /**
     * Returns true once the service is ready, or false if it was asked to stop first.
     *
     * @param kafkaPort that of the broker to embed; null to use the cluster as it is
     */
    boolean start(Setup setup, Path dataFolder, @Nullable Integer kafkaPort, int httpPort) {
        DeleteRules rules = setup.rules();
        setup.reportFailedPatches(line -> LOG.warn("{}", line));
        Path stateFolder = dataFolder.resolve("state");
        closer.register(FolderLock.of(stateFolder));
        PrometheusMeterRegistry registry = registry();
        HttpServer http = new HttpServer(Listener.of(setup.settings), httpPort, setup.model(), registry);
        closer.register(http::close);
        String advertised = http.advertised();
        url = "http://" + advertised;
        if (kafkaPort != null) {
            startBroker(dataFolder, kafkaPort);
        }
        if (!awaitHookTopics()) {
            return false;
        }
        ServiceSettings settings = new ServiceSettings(
                cluster,
                rules,
                setup.engine(),
                setup.limits(),
                setup.settings.get(Setting.SPLIT_WAIT),
                setup.settings.get(Setting.PURGE_AFTER).orElse(null),
                stateFolder,
                advertised,
                setup.settings.get(Setting.STALL_AFTER));
        Service started = Service.start(settings, registry);
        service = started;
        closer.register(started::close);
        http.serve(started, settings);
        return await(started::isReady, POLL);
    }

    /** Returns once the embedded broker has the hook topics. */
    void startBroker(Path dataFolder, int port) {
        Path folder = dataFolder.resolve("kafka");
        closer.register(FolderLock.of(folder));
        EmbeddedBroker broker = EmbeddedBroker.start(folder, port);
        closer.register(broker::close);
        cluster = cluster.embeddedAt(broker.address());
        EmbeddedBroker.createHookTopics(cluster);
    }

    private PrometheusMeterRegistry registry() {
        PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        JvmGcMetrics collector = new JvmGcMetrics();
        closer.register(collector::close);
        List.of(collector, new JvmMemoryMetrics(), new ProcessorMetrics()).forEach(binder -> binder.bindTo(registry));
        return registry;
    }

    /** Hook topics belong to Atlas, so Topple does not create them. */
    private boolean awaitHookTopics() {
        try (Admin admin = cluster.admin()) {
            Topics topics = new Topics(admin);
            for (String topic : cluster.hookTopics()) {
                if (topics.partitions(topic) == 0) {
                    LOG.warn(
                            "Waiting for the hook topic {}, which does not exist. Create it, or correct 'estates' in the settings.",
                            topic);
                    if (!await(() -> topics.partitions(topic) > 0, Duration.ofSeconds(1))) {
                        return false;
                    }
                }
            }
        }
        return true;
    }

    /** Returns once it is asked to stop, and throws if the service fails first. */
    void awaitStop() {
        await(() -> false, Duration.ofHours(1));
    }

    /** False if it was asked to stop first. Throws if the service fails. */
    @CanIgnoreReturnValue
    boolean await(BooleanSupplier condition, Duration interval) {
        CompletableFuture<Throwable> failure = service == null ? new CompletableFuture<>() : service.failure();
        while (!condition.getAsBoolean()) {
            CompletableFuture.anyOf(stop, failure)
                    .completeOnTimeout(null, interval.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
            if (failure.isDone()) {
                Throwables.throwIfUnchecked(failure.join());
                throw new KafkaException(failure.join());
            }
            if (stop.isDone()) {
                return false;
            }
        }
        return true;
    }

    Cluster cluster() {
        return cluster;
    }

    String url() {
        return url;
    }

    @Override
    public void close() throws IOException {
        closer.close();
    }
}
