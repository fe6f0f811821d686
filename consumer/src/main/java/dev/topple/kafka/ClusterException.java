package dev.topple.kafka;

import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.common.KafkaException;

/** The cluster is not as Topple needs it. The message is one line, and names the cure. */
public final class ClusterException extends RuntimeException {
    public ClusterException(String message) {
        super(message);
    }

    /** Waits for an admin call or a send, and throws its own exception if it failed. */
    @CanIgnoreReturnValue
    @SuppressWarnings("NullAway") // It returns whatever the future holds, which is null only for Void.
    public static <T> T await(Future<T> future) {
        try {
            return Uninterruptibles.getUninterruptibly(future);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof KafkaException cause ? cause : new KafkaException(e.getCause());
        }
    }
}
