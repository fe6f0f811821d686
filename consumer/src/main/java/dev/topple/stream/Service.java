package dev.topple.stream;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.topple.kafka.Cluster;
import dev.topple.kafka.Layout;
import dev.topple.kafka.Topics;
import dev.topple.pipeline.Positions;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.kafka.KafkaStreamsMetrics;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** One running instance of Topple. */
public final class Service implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Service.class);

    private final Admin admin;
    private final Meters meters;
    private final KafkaStreams streams;
    private final KafkaStreamsMetrics streamsMetrics;
    private final Queries queries;
    private final Duration closeTimeout;
    private final ScheduledExecutorService watchers =
            Executors.newSingleThreadScheduledExecutor(new ThreadFactoryBuilder()
                    .setNameFormat("topple-watcher")
                    .setDaemon(true)
                    .build());
    private final CompletableFuture<Throwable> failure = new CompletableFuture<>();
    private final AtomicBoolean rebalanced = new AtomicBoolean(true);

    private Service(ServiceSettings settings, Admin admin, MeterRegistry registry) {
        Cluster cluster = settings.cluster();
        this.admin = admin;
        Layout layout = Layout.prepare(cluster, new Topics(admin, cluster.topics()));
        LogStartCheck logStarts = new LogStartCheck(cluster, admin);
        logStarts.run();

        Properties properties = StreamsProperties.of(
                cluster, settings.engine().cascadeLimit(), layout.recordBytes(), settings.stateFolder());
        properties.put(StreamsConfig.APPLICATION_SERVER_CONFIG, settings.advertised());
        // As a static member, an instance that was killed has its tasks back as soon as it starts.
        properties.putIfAbsent(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG, instanceId(settings.stateFolder()));
        closeTimeout = StreamsProperties.transactionTimeout(settings.engine().cascadeLimit());
        meters = new Meters(registry);
        streams = new KafkaStreams(ToppleTopology.of(settings, layout, meters), properties);
        queries = new Queries(streams, settings, layout);
        streamsMetrics = new KafkaStreamsMetrics(streams);
        streams.setStateListener((next, previous) -> rebalanced.set(true));
        streams.setUncaughtExceptionHandler(this::onThreadFailure);
        streams.start();

        Gauge.builder("topple.lag.records", this::lag)
                .description("Records of the hook topics and the journal that this instance has yet to fetch")
                .register(registry);
        streamsMetrics.bindTo(registry);
        TransactionReaper reaper = new TransactionReaper(admin, cluster.applicationId());
        every(Duration.ofMillis(500), "look for the transactions of departed instances", () -> {
            if (rebalanced.get()) {
                boolean settled = isReady();
                reaper.reap();
                rebalanced.set(!settled || !isReady());
            }
        });
        every(Duration.ofMinutes(1), "check the hook topics for expired records", logStarts::run);
    }

    /** Sets up Topple's own topics and starts to consume. The hook topics must exist. */
    public static Service start(ServiceSettings settings, MeterRegistry registry) {
        Admin admin = settings.cluster().admin();
        try {
            return new Service(settings, admin, registry);
        } catch (RuntimeException e) {
            admin.close(Duration.ZERO);
            throw e;
        }
    }

    /** True while it is consuming, and neither restoring a graph nor waiting for the group. */
    public boolean isReady() {
        return streams.state() == KafkaStreams.State.RUNNING;
    }

    /** Completes with the cause if the service stops by itself. */
    public CompletableFuture<Throwable> failure() {
        return failure;
    }

    /** What an operator must act on in this instance's estates. */
    public List<String> alerts() {
        return Lists.transform(meters.lost(), Positions.LostRange::describe);
    }

    public Queries queries() {
        return queries;
    }

    public long lag() {
        return (long) streams.metrics().entrySet().stream()
                .filter(metric -> metric.getKey().name().equals("records-lag")
                        && !metric.getKey().tags().getOrDefault("client-id", "").contains("restore"))
                .mapToDouble(metric -> (Double) metric.getValue().metricValue())
                .filter(Double::isFinite)
                .sum();
    }

    private StreamThreadExceptionResponse onThreadFailure(Throwable error) {
        if (Throwables.getCausalChain(error).stream().anyMatch(RetriableException.class::isInstance)) {
            LOG.warn(
                    "Starting a stream thread again: {}",
                    Throwables.getRootCause(error).toString());
            return StreamThreadExceptionResponse.REPLACE_THREAD;
        }
        failure.complete(error);
        return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task catches what it throws.
    private void every(Duration interval, String what, Runnable task) {
        watchers.scheduleWithFixedDelay(
                () -> {
                    try {
                        task.run();
                    } catch (RuntimeException e) {
                        LOG.atLevel(e instanceof RetriableException || watchers.isShutdown() ? Level.DEBUG : Level.WARN)
                                .log("Cannot {}: {}", what, e.toString());
                    }
                },
                interval.toMillis(),
                interval.toMillis(),
                TimeUnit.MILLISECONDS);
    }

    private static String instanceId(Path stateFolder) {
        Path file = stateFolder.resolve("instance-id");
        try {
            if (!Files.exists(file) || Files.size(file) == 0) {
                Files.createDirectories(stateFolder);
                Files.writeString(file, UUID.randomUUID().toString());
            }
            return Files.readString(file).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Finishes the open transaction, and hands the tasks to the other instances. */
    @Override
    public void close() {
        watchers.shutdownNow();
        streamsMetrics.close();
        streams.close(CloseOptions.timeout(closeTimeout)
                .withGroupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
        admin.close(Duration.ZERO);
    }
}
