package dev.topple.stream;

import com.google.common.base.Throwables;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TransactionAbortableException;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Replaces a stream thread that an outage or a lost transaction has ended. Any other failure stops this run of Streams. */
record ThreadFailures(CompletableFuture<Throwable> fatal, BooleanSupplier isClosing)
        implements StreamsUncaughtExceptionHandler {
    private static final Logger LOG = LoggerFactory.getLogger(ThreadFailures.class);

    @Override
    public StreamThreadExceptionResponse handle(Throwable error) {
        if (!isClosing.getAsBoolean()
                && Throwables.getCausalChain(error).stream().anyMatch(ThreadFailures::passes)) {
            LOG.warn(
                    "Starting a stream thread again: {}",
                    Throwables.getRootCause(error).toString());
            return StreamThreadExceptionResponse.REPLACE_THREAD;
        }
        fatal.complete(error);
        return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
    }

    private static boolean passes(Throwable error) {
        return error instanceof RetriableException
                || error instanceof ProducerFencedException
                || error instanceof InvalidProducerEpochException
                || error instanceof InvalidTxnStateException
                || error instanceof TransactionAbortableException;
    }
}
