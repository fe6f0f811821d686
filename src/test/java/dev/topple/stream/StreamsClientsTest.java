package dev.topple.stream;

import static dev.topple.kafka.ClusterException.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.HostAndPort;
import dev.topple.broker.EmbeddedBroker;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Pins what keeps Streams from wiping and reviving a task after a commit has timed out. */
class StreamsClientsTest {
    @Test
    void aCommitThatTimesOutLooksLikeBeingFencedAndItsTransactionIsEndedOnceTheBrokerIsBack(@TempDir Path folder) {
        EmbeddedBroker first = EmbeddedBroker.start(folder, 0);
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", first.address()))) {
            Producer<byte[], byte[]> producer;
            try (first) {
                await(admin.createTopics(List.of(new NewTopic("out", 1, (short) 1)))
                        .all());
                // The first transactional id has the broker make a topic, which can take longer than the producer
                // waits.
                await(admin.fenceProducers(List.of("task")).all());
                producer = new StreamsClients(admin)
                        .getProducer(Map.of(
                                "bootstrap.servers",
                                first.address(),
                                "transactional.id",
                                "task",
                                "max.block.ms",
                                3000));
                producer.initTransactions();
                producer.beginTransaction();
                await(producer.send(new ProducerRecord<>("out", new byte[1]), (sent, error) -> {}));
            }

            assertThatThrownBy(producer::commitTransaction).isInstanceOf(ProducerFencedException.class);
            // A plain producer throws an IllegalStateException here, on which Streams skips the rest of its clean-up.
            assertThatThrownBy(producer::abortTransaction).isInstanceOf(ProducerFencedException.class);

            try (EmbeddedBroker second = EmbeddedBroker.start(
                    folder, HostAndPort.fromString(first.address()).getPort())) {
                producer.close();
                assertThat(await(admin.describeTransactions(List.of("task")).description("task"))
                                .state())
                        .isNotEqualTo(TransactionState.ONGOING);
            }
        }
    }
}
