package dev.topple.stream;

import static dev.topple.kafka.ClusterException.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.HostAndPort;
import dev.topple.broker.EmbeddedBroker;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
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

    @Test
    void theRecordsThatFailAsItClosesAfterGivingUpAreNotReported(@TempDir Path folder) {
        try (EmbeddedBroker broker = EmbeddedBroker.start(folder, 0);
                Admin admin = Admin.create(Map.of("bootstrap.servers", broker.address()))) {
            await(admin.createTopics(List.of(new NewTopic("out", 1, (short) 1))).all());
            await(admin.fenceProducers(List.of("task")).all());
            Producer<byte[], byte[]> producer = new StreamsClients(admin)
                    .getProducer(Map.of(
                            "bootstrap.servers",
                            broker.address(),
                            "transactional.id",
                            "task",
                            "max.block.ms",
                            3000,
                            "linger.ms",
                            60_000));
            producer.initTransactions();
            producer.beginTransaction();
            List<Exception> errors = new CopyOnWriteArrayList<>();
            Callback noting = (sent, error) -> errors.add(error);

            // The first record lingers, and the second waits in vain for a partition that does not exist.
            Future<RecordMetadata> lingering = producer.send(new ProducerRecord<>("out", new byte[1]), noting);
            assertThat(producer.send(new ProducerRecord<>("out", 7, null, new byte[1]), noting))
                    .isDone();
            producer.close();

            assertThat(lingering).isDone();
            assertThat(errors).singleElement().isInstanceOf(ProducerFencedException.class);
        }
    }
}
