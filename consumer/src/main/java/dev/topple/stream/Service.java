package dev.topple.stream;

import com.google.common.base.Stopwatch;
import com.google.common.base.Throwables;
import com.google.common.collect.Sets;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.topple.kafka.Cluster;
import dev.topple.kafka.Layout;
import dev.topple.kafka.Offsets;
import dev.topple.kafka.Topics;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One running instance of Topple. It runs Kafka Streams, and starts that again by itself after a failure that it can
 * mend: a topic that was deleted, a damaged file in the state folder, or a state folder that is a copy of another's.
 */
public final class Service implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Service.class);
    private static final Duration RETRY = Duration.ofSeconds(1);

    /** A failure that comes again within this time after its cure is not one that the cure can mend. */
    private static final Duration CURE_HOLDS = Duration.ofMinutes(1);

    private final ServiceSettings settings;
    private final Cluster cluster;
    private final Admin admin;
    private final MeterRegistry registry;
    private final String rules;
    private final StateFolder folder;
    private final Membership membership;
    private final BrokerWatch brokers;
    private final Meters meters;
    private final Repairs repairs = new Repairs();
    private final Map<String, Standing> standings = new ConcurrentHashMap<>();
    private final Watchers watchers = new Watchers();
    private final CompletableFuture<Throwable> failure = new CompletableFuture<>();

    private volatile StreamsRun run;
    private volatile boolean stopping;

    /** Why no run is going on, between two runs. */
    private volatile @Nullable String interruption;

    private @Nullable Stopwatch sinceWipe;

    private Service(ServiceSettings settings, Admin admin, MeterRegistry registry) {
        this.settings = settings;
        this.admin = admin;
        this.registry = registry;
        cluster = settings.cluster();
        rules = ServiceSettings.fingerprint(settings.rules(), settings.engine(), settings.limits());
        folder = new StateFolder(settings.stateFolder(), cluster);
        membership = new Membership(cluster, admin);
        brokers = new BrokerWatch(admin, cluster.bootstrapServers());
        meters = new Meters(registry);
        Layout layout = new Preparation(cluster, admin, membership).run(folder, rules);
        CrashReport.log(folder.crashNote(), cluster, admin);
        run = startRun(layout);
    }

    /** Sets up Topple's own topics and starts to consume. The hook topics must exist. */
    public static Service start(ServiceSettings settings, MeterRegistry registry) {
        Admin admin = settings.cluster().admin();
        try {
            Service service = new Service(settings, admin, registry);
            service.watch();
            return service;
        } catch (RuntimeException e) {
            admin.close(Duration.ZERO);
            throw e;
        }
    }

    private void watch() {
        watchers.every(BrokerWatch.INTERVAL, "watch the brokers", brokers::look);
        gauge(
                "lag.records",
                "Records of the hook topics and the commands that this instance's estates have yet to apply",
                this::lag);
        gauge(
                "stalled.seconds",
                "For how long input has waited with no commit, once that is an alert",
                () -> run.health().stalledSeconds());
        gauge("alerts", "What an operator must act on", () -> alerts().size());
        gauge(
                "kafka.reachable",
                "1 while a broker answers, and 0 while none does",
                () -> brokers.outage().isEmpty() ? 1 : 0);
        gauge(
                "held.cascades",
                "Cascades that wait for an operator",
                () -> standings.values().stream().mapToInt(Standing::held).sum());
        gauge(
                "lost.records",
                "Hook records that expired unread",
                () -> standings.values().stream()
                        .mapToLong(Standing::lostRecords)
                        .sum());
        Thread supervisor = new Thread(this::supervise, "topple-supervisor");
        supervisor.setDaemon(true);
        supervisor.start();
    }

    private void gauge(String name, String description, Supplier<Number> value) {
        Gauge.builder("topple." + name, value).description(description).register(registry);
    }

    private StreamsRun startRun(Layout layout) {
        IntStream.range(0, layout.estates().size())
                .filter(partition -> !folder.hasGraph(partition))
                .forEach(repairs::startedEmpty);
        Surroundings around = new Surroundings(
                settings,
                rules,
                layout,
                new Offsets(cluster, admin),
                meters,
                repairs,
                new CrashNote(folder.crashNote(), layout.estates().size()),
                standings,
                System.currentTimeMillis());
        return new StreamsRun(around, admin, membership, membership.id(folder), registry);
    }

    private void supervise() {
        try {
            while (true) {
                Throwable cause = run.end().join();
                if (stopping) {
                    return;
                }
                if (!startAgainAfter(cause)) {
                    failure.complete(cause);
                    return;
                }
            }
        } catch (RuntimeException e) {
            failure.complete(e);
        }
    }

    /** False if a new run would not help. */
    private boolean startAgainAfter(Throwable cause) {
        List<Throwable> chain = Throwables.getCausalChain(cause);
        Optional<Throwable> damage =
                chain.stream().filter(Service::isDamagedFile).findFirst();
        if (damage.isPresent() && (sinceWipe == null || sinceWipe.elapsed().compareTo(CURE_HOLDS) > 0)) {
            sinceWipe = Stopwatch.createStarted();
            startAgain(
                    "a file of the local graph is damaged ("
                            + String.valueOf(damage.get().getMessage())
                                    .lines()
                                    .findFirst()
                                    .orElse("") + "). It is read from the changelog again",
                    folder::removeGraphs);
            return true;
        }
        if (chain.stream().anyMatch(FencedInstanceIdException.class::isInstance)) {
            startAgain(
                    "another instance has the id of this one, as it does when a data folder has been copied. This one takes a new id",
                    folder::forgetIdentity);
            return true;
        }
        // Streams may fail on a topic that is gone before the watcher has noticed.
        Optional<? extends Throwable> replaced =
                cause instanceof StreamsRun.TopicsReplaced ? Optional.of(cause) : replacedTopics();
        replaced.ifPresent(topics -> startAgain(String.valueOf(topics.getMessage()), () -> {}));
        return replaced.isPresent();
    }

    private Optional<StreamsRun.TopicsReplaced> replacedTopics() {
        try {
            return run.replacedTopics();
        } catch (KafkaException e) {
            return Optional.empty();
        }
    }

    /** A full disk or a lack of rights is no damage, and a new copy would meet it too. */
    private static boolean isDamagedFile(Throwable error) {
        return error instanceof RocksDBException rocks
                && rocks.getStatus() != null
                && (rocks.getStatus().getCode() != Status.Code.IOError
                        || String.valueOf(rocks.getMessage()).contains("No such file"));
    }

    private void startAgain(String why, Runnable cure) {
        interrupt("Starting over, since " + why + ".");
        run.close();
        standings.clear();
        cure.run();
        while (!stopping) {
            try {
                Set<String> missing = Sets.difference(
                        Set.copyOf(cluster.hookTopics()),
                        new Topics(admin).ids(cluster.hookTopics()).keySet());
                if (missing.isEmpty()) {
                    replaceRun(new Preparation(cluster, admin, membership).run(folder, rules));
                    return;
                }
                interrupt("Waiting for the hook topic " + String.join(", ", new TreeSet<>(missing))
                        + ", which has been deleted. Create it again.");
            } catch (RetriableException e) {
                LOG.debug("Cannot start over yet: {}", e.toString());
            }
            Uninterruptibles.sleepUninterruptibly(RETRY);
        }
    }

    private synchronized void replaceRun(Layout layout) {
        if (!stopping) {
            run = startRun(layout);
            interruption = null;
        }
    }

    private void interrupt(String line) {
        if (!line.equals(interruption)) {
            interruption = line;
            LOG.warn("{}", line);
        }
    }

    /** True while it is consuming, and neither restoring or rebuilding a graph nor waiting for the group. */
    public boolean isReady() {
        return run.isReady();
    }

    /** Completes with the cause if the service stops by itself. */
    public CompletableFuture<Throwable> failure() {
        return failure;
    }

    /** What an operator must act on in this instance and its estates. */
    public List<String> alerts() {
        return Stream.concat(
                        instanceAlerts().stream(),
                        standings.values().stream().flatMap(standing -> standing.alerts().stream()))
                .distinct()
                .toList();
    }

    /** Those that hold for all estates: about Kafka, its topics and this instance. */
    public List<String> instanceAlerts() {
        String between = interruption;
        return Stream.concat(
                        brokers.outage().stream(),
                        between != null ? Stream.of(between) : run.health().alerts().stream())
                .toList();
    }

    /** Null unless this instance has the estate. */
    public @Nullable Standing standing(String estate) {
        return standings.get(estate);
    }

    public Queries queries() {
        return run.queries();
    }

    public long lag() {
        return run.health().lag();
    }

    /** Finishes the open transaction if it can, and hands the tasks to the other instances. */
    @Override
    public void close() {
        synchronized (this) {
            stopping = true;
        }
        run.stop(() -> brokers.outage().isPresent());
        brokers.stop();
        watchers.close();
        admin.close(Duration.ZERO);
        // After an error such as that of a full heap, the next start must still find the note.
        if (!failure.isDone()
                || Throwables.getCausalChain(failure.join()).stream().noneMatch(Error.class::isInstance)) {
            folder.removeCrashNote();
        }
    }
}
