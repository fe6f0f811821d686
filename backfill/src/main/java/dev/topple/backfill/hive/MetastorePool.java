package dev.topple.backfill.hive;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.topple.backfill.BackfillException;
import dev.topple.backfill.JdbcEndpoint;
import dev.topple.backfill.JdbcSession;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/** Runs work on a metastore from several threads, each piece in a snapshot of its own. It connects on demand. */
final class MetastorePool implements AutoCloseable {
    interface Work<T> {
        T run(Metastore metastore) throws SQLException;
    }

    private final JdbcEndpoint endpoint;
    private final int parallelism;
    private final ExecutorService threads;
    private final Queue<JdbcSession> opened = new ConcurrentLinkedQueue<>();
    private final Queue<JdbcSession> idle = new ConcurrentLinkedQueue<>();

    MetastorePool(JdbcEndpoint endpoint, int parallelism) {
        this.endpoint = endpoint;
        this.parallelism = parallelism;
        this.threads = Executors.newFixedThreadPool(parallelism);
    }

    <T> T run(Work<T> work) {
        try {
            JdbcSession session = idle.poll();
            if (session == null) {
                session = new JdbcSession(endpoint);
                opened.add(session);
            }
            session.beginSnapshot();
            T result = work.run(new Metastore(session));
            session.endSnapshot();
            idle.add(session);
            return result;
        } catch (SQLException e) {
            throw new BackfillException("Cannot read the metastore at " + endpoint + ": " + endpoint.describe(e));
        }
    }

    /** Hands over the results in the order of the work, and runs ahead of a slow consumer by one piece a thread. */
    <T> void runInOrder(List<Work<T>> work, Consumer<T> consumer) {
        Iterator<Work<T>> waiting = work.iterator();
        Deque<Future<T>> started = new ArrayDeque<>();
        while (waiting.hasNext() || !started.isEmpty()) {
            while (waiting.hasNext() && started.size() <= parallelism) {
                Work<T> next = waiting.next();
                started.add(threads.submit(() -> run(next)));
            }
            consumer.accept(result(started.remove()));
        }
    }

    private static <T> T result(Future<T> future) {
        try {
            return future.get();
        } catch (ExecutionException e) {
            Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
            throw new IllegalStateException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new BackfillException("Cannot read the metastore: the read was interrupted.", e);
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
        Uninterruptibles.awaitTerminationUninterruptibly(threads);
        for (JdbcSession session : opened) {
            try {
                session.close();
            } catch (SQLException ignored) {
                // The read has its result or its error already, and nothing was written.
            }
        }
    }
}
