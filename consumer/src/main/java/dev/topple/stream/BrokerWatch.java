package dev.topple.stream;

import static dev.topple.kafka.ClusterException.await;

import java.time.Duration;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says once that no broker answers, and once that one does again. Kafka's clients wait out an outage without a word. */
final class BrokerWatch {
    static final Duration INTERVAL = Duration.ofSeconds(2);

    private static final Logger LOG = LoggerFactory.getLogger(BrokerWatch.class);
    private static final int PATIENCE_MS = 10_000;

    private final Admin admin;
    private final String servers;
    private volatile @Nullable String outage;
    private volatile boolean stopped;

    BrokerWatch(Admin admin, String servers) {
        this.admin = admin;
        this.servers = servers;
    }

    void look() {
        try {
            await(admin.describeCluster(new DescribeClusterOptions().timeoutMs(PATIENCE_MS))
                    .nodes());
            if (outage != null) {
                outage = null;
                LOG.info("Kafka answers again.");
            }
        } catch (KafkaException e) {
            if (outage == null && !stopped) {
                String line = "Cannot reach Kafka at " + servers
                        + (e instanceof AuthenticationException
                                ? ": it refuses the login. Check the credentials and certificates."
                                : ". Check the brokers and the network.")
                        + " Topple keeps trying.";
                outage = line;
                LOG.warn("{}", line);
            }
        }
    }

    /** The line that was logged, for as long as it holds. */
    Optional<String> outage() {
        return Optional.ofNullable(outage);
    }

    /** Closing the client fails a look that is under way, which is no outage. */
    void stop() {
        stopped = true;
    }
}
