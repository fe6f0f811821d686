package dev.topple.stream;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.errors.RetriableException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Runs checks again and again, each on a thread of its own, so that one that waits for Kafka holds up no other. */
final class Watchers implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Watchers.class);

    private final List<ScheduledExecutorService> threads = new CopyOnWriteArrayList<>();
    private volatile boolean closed;

    /** @param what completes "Cannot …", for the log */
    @SuppressWarnings("FutureReturnValueIgnored") // The task catches what it throws.
    void every(Duration interval, String what, Runnable check) {
        ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(new ThreadFactoryBuilder()
                .setNameFormat("topple-watcher-" + threads.size())
                .setDaemon(true)
                .build());
        threads.add(thread);
        thread.scheduleWithFixedDelay(
                () -> run(what, check), interval.toMillis(), interval.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Returns after the first run. */
    void nowAndEvery(Duration interval, String what, Runnable check) {
        run(what, check);
        every(interval, what, check);
    }

    private void run(String what, Runnable check) {
        try {
            check.run();
        } catch (RuntimeException e) {
            LOG.atLevel(e instanceof RetriableException || closed ? Level.DEBUG : Level.WARN)
                    .log("Cannot {}: {}", what, e.toString());
        }
    }

    /** A check that is under way runs to its end. */
    @Override
    public void close() {
        closed = true;
        threads.forEach(ScheduledExecutorService::shutdown);
    }
}
