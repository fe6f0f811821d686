package dev.topple.stream;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.topple.kafka.Cluster;
import dev.topple.kafka.Layout;
import dev.topple.kafka.Topics;
import dev.topple.pipeline.Positions;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.kafka.KafkaStreamsMetrics;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** One running instance of Topple. */
public final class Service implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Service.class);

    private static final Duration CLOSE_POLL = Duration.ofMillis(20);

    private final Admin admin;
    private final BrokerWatch brokers;
    private final Meters meters;
    private final KafkaStreams streams;
    private final KafkaStreamsMetrics streamsMetrics;
    private final Queries queries;
    private final Duration closeTimeout;
    private final ScheduledExecutorService watchers = Executors.newScheduledThreadPool(
            3,
            new ThreadFactoryBuilder()
                    .setNameFormat("topple-watcher-%d")
                    .setDaemon(true)
                    .build());
    private final CompletableFuture<Throwable> failure = new CompletableFuture<>();
    private final AtomicBoolean rebalanced = new AtomicBoolean(true);

    private Service(ServiceSettings settings, Admin admin, MeterRegistry registry) {
        Cluster cluster = settings.cluster();
        this.admin = admin;
        brokers = new BrokerWatch(admin, cluster.bootstrapServers());
        Membership membership = new Membership(cluster, admin);
        membership.checkOthersAgree(StreamsProperties.sessionTimeout(cluster));
        Layout layout = Layout.prepare(cluster, new Topics(admin, cluster.topics()));
        LogStartCheck logStarts = new LogStartCheck(cluster, admin);
        logStarts.run();

        Properties properties = StreamsProperties.of(
                cluster, settings.engine().cascadeLimit(), layout.recordBytes(), settings.stateFolder());
        properties.put(StreamsConfig.APPLICATION_SERVER_CONFIG, settings.advertised());
        properties.put(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG, membership.id(settings.stateFolder()));
        closeTimeout = StreamsProperties.transactionTimeout(settings.engine().cascadeLimit());
        meters = new Meters(registry);
        streams = new KafkaStreams(ToppleTopology.of(settings, layout, meters), properties);
        queries = new Queries(streams, settings, layout);
        streamsMetrics = new KafkaStreamsMetrics(streams);
        streams.setStateListener((next, previous) -> rebalanced.set(true));
        streams.setUncaughtExceptionHandler(new ThreadFailures(failure));
        streams.setGlobalStateRestoreListener(new RestoreReport(layout, registry));
        streams.start();

        Gauge.builder("topple.lag.records", this::lag)
                .description("Records of the hook topics and the journal that this instance has yet to fetch")
                .register(registry);
        Gauge.builder("topple.kafka.reachable", () -> brokers.outage().isEmpty() ? 1 : 0)
                .description("1 while a broker answers, and 0 while none does")
                .register(registry);
        streamsMetrics.bindTo(registry);
        TransactionReaper reaper = new TransactionReaper(admin, cluster.applicationId(), membership);
        every(Duration.ofMillis(500), "look for the transactions of departed instances", () -> {
            if (rebalanced.getAndSet(false)) {
                boolean done = false;
                try {
                    boolean settled = isReady();
                    reaper.reap();
                    done = settled;
                } finally {
                    rebalanced.compareAndSet(false, !done);
                }
            }
        });
        every(BrokerWatch.INTERVAL, "watch the brokers", brokers::look);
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

    /** What an operator must act on in this instance and its estates. */
    public List<String> alerts() {
        return Stream.concat(brokers.outage().stream(), meters.lost().stream().map(Positions.LostRange::describe))
                .toList();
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

    /**
     * Finishes the open transaction, and hands the tasks to the other instances. If no broker answers it does not wait,
     * which is as safe as a crash.
     */
    @Override
    public void close() {
        streamsMetrics.close();
        streams.close(CloseOptions.timeout(Duration.ZERO)
                .withGroupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
        long deadline = System.nanoTime() + closeTimeout.toNanos();
        while (!streams.state().hasCompletedShutdown()
                && brokers.outage().isEmpty()
                && System.nanoTime() - deadline < 0) {
            Uninterruptibles.sleepUninterruptibly(CLOSE_POLL);
        }
        brokers.stop();
        watchers.shutdownNow();
        admin.close(Duration.ZERO);
    }
}
