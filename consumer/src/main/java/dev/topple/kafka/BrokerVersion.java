package dev.topple.kafka;

import static dev.topple.kafka.ClusterException.await;

import java.util.List;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.UnsupportedVersionException;

/** Refuses brokers that are too old. A broker does not tell its version, so this makes the newest request that Topple needs. */
public final class BrokerVersion {
    /** No producer has this id, so the answer is empty however busy the cluster is. */
    private static final long NO_PRODUCER = Long.MAX_VALUE;

    private BrokerVersion() {}

    /**
     * Asks every broker, and changes nothing. One that is down, or that denies the request, passes.
     *
     * @throws ClusterException if a broker cannot list transactions
     * @throws KafkaException if the cluster cannot be reached
     */
    public static void check(Admin admin) {
        ListTransactionsOptions none = new ListTransactionsOptions().filterProducerIds(List.of(NO_PRODUCER));
        new TreeMap<>(await(admin.listTransactions(none).byBrokerId())).forEach((broker, answer) -> {
            try {
                await(answer);
            } catch (KafkaException e) {
                if (e instanceof UnsupportedVersionException) {
                    throw new ClusterException("Cannot use broker " + broker + ": it is older than Kafka "
                            + Checkup.LEAST_BROKER_VERSION + ", and cannot list transactions. Upgrade it,"
                            + " or point the hooks and Topple at a newer cluster.");
                }
            }
        });
    }
}
