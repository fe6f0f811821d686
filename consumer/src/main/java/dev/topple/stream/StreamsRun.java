package dev.topple.stream;

import com.google.common.util.concurrent.Uninterruptibles;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.kafka.KafkaStreamsMetrics;
import java.time.Duration;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.StreamsException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One life of Kafka Streams within the service, on one set of topics, with the watchers that belong to it. */
final class StreamsRun implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StreamsRun.class);
    private static final Duration CLOSE_POLL = Duration.ofMillis(20);

    /** For how long a stop waits for threads that get nothing done. */
    private static final Duration IDLE_PATIENCE = Duration.ofSeconds(10);

    private final Surroundings around;
    private final StreamsClients clients;
    private final KafkaStreams streams;
    private final KafkaStreamsMetrics streamsMetrics;
    private final Queries queries;
    private final Health health;
    private final Watchers watchers = new Watchers();
    private final CompletableFuture<Throwable> end = new CompletableFuture<>();
    private final AtomicBoolean rebalanced = new AtomicBoolean(true);
    private volatile boolean closing;

    /** Ends a run, since a topic is no longer the one that it began with. */
    static final class TopicsReplaced extends RuntimeException {
        TopicsReplaced(Set<String> topics) {
            super(String.join(", ", new TreeSet<>(topics)) + " has been deleted", null, false, false);
        }
    }

    /** Starts to consume. If Streams cannot start, the run ends at once. */
    StreamsRun(Surroundings around, Admin admin, Membership membership, String memberId, MeterRegistry registry) {
        this.around = around;
        ServiceSettings settings = around.settings();
        LogStartCheck logStarts = new LogStartCheck(settings.cluster(), admin);
        logStarts.run();
        Properties properties = StreamsProperties.of(
                settings.cluster(),
                settings.engine().cascadeLimit(),
                around.layout().recordBytes(),
                settings.stateFolder());
        properties.put(StreamsConfig.APPLICATION_SERVER_CONFIG, settings.advertised());
        properties.put(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG, memberId);
        clients = new StreamsClients(admin);
        streams = new KafkaStreams(ToppleTopology.of(around), properties, clients);
        queries = new Queries(streams, around);
        health = new Health(around, admin, queries, streams::state);
        streamsMetrics = new KafkaStreamsMetrics(streams);
        streams.setStateListener((next, previous) -> rebalanced.set(true));
        streams.setUncaughtExceptionHandler(new ThreadFailures(end, () -> closing));
        streams.setGlobalStateRestoreListener(new RestoreReport(around.layout(), registry));
        try {
            streams.start();
        } catch (StreamsException e) {
            end.complete(e);
            return;
        }
        streamsMetrics.bindTo(registry);

        TransactionReaper reaper =
                new TransactionReaper(admin, settings.cluster().applicationId(), membership);
        watchers.every(
                Duration.ofMillis(500),
                "look for the transactions of departed instances",
                () -> reapAfterRebalance(reaper));
        watchers.every(
                Duration.ofSeconds(1),
                "check the topics' ids",
                () -> replacedTopics().ifPresent(end::complete));
        watchers.every(Duration.ofSeconds(1), "measure the lag", health::lookAtProgress);
        watchers.nowAndEvery(Duration.ofSeconds(10), "check the topics' settings", health::lookAtSettings);
        watchers.every(Duration.ofMinutes(1), "check the hook topics for expired records", logStarts::run);
    }

    private void reapAfterRebalance(TransactionReaper reaper) {
        if (rebalanced.getAndSet(false)) {
            boolean done = false;
            try {
                boolean settled = streams.state() == KafkaStreams.State.RUNNING;
                reaper.reap();
                done = settled;
            } finally {
                rebalanced.compareAndSet(false, !done);
            }
        }
    }

    Optional<TopicsReplaced> replacedTopics() {
        return Optional.of(health.replacedTopics())
                .filter(topics -> !topics.isEmpty())
                .map(TopicsReplaced::new);
    }

    /** Completes with the cause if the run cannot go on. */
    CompletableFuture<Throwable> end() {
        return end;
    }

    boolean isReady() {
        return !end.isDone()
                && streams.state() == KafkaStreams.State.RUNNING
                && around.standings().values().stream().allMatch(Standing::serving);
    }

    Queries queries() {
        return queries;
    }

    Health health() {
        return health;
    }

    /**
     * Finishes the open transaction, and hands the tasks to the other instances. It waits only for as long as the threads
     * get something done and a broker answers. To give up is as safe as a crash.
     */
    void stop(BooleanSupplier kafkaIsAway) {
        beginClosing();
        awaitShutdown(kafkaIsAway);
        if (!streams.state().hasCompletedShutdown() && !kafkaIsAway.getAsBoolean()) {
            LOG.warn("Stopping without a last commit, since none comes. The next start takes that work up again.");
            clients.abandon();
            awaitShutdown(kafkaIsAway);
        }
    }

    /** Gives up the open transaction, and returns once the state folder is free for another run. */
    @Override
    public void close() {
        beginClosing();
        clients.abandon();
        while (!streams.state().hasCompletedShutdown()) {
            Uninterruptibles.sleepUninterruptibly(CLOSE_POLL);
        }
        health.close();
    }

    private void beginClosing() {
        closing = true;
        watchers.close();
        streamsMetrics.close();
        streams.close(CloseOptions.timeout(Duration.ZERO)
                .withGroupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
    }

    private void awaitShutdown(BooleanSupplier kafkaIsAway) {
        long done = -1;
        long deadline = System.nanoTime();
        while (!streams.state().hasCompletedShutdown() && !kafkaIsAway.getAsBoolean()) {
            if (done != around.meters().workDone()) {
                done = around.meters().workDone();
                deadline = System.nanoTime() + IDLE_PATIENCE.toNanos();
            } else if (System.nanoTime() - deadline > 0) {
                return;
            }
            Uninterruptibles.sleepUninterruptibly(CLOSE_POLL);
        }
    }
}
