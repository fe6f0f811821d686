package dev.topple.stream;

import static dev.topple.kafka.ClusterException.await;

import com.google.common.base.Throwables;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.KafkaClientSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes the Kafka clients of Streams, with producers that keep it off a path on which it corrupts a store.
 *
 * <p>Streams 4.4 answers a send or a commit that times out by wiping the task's store and reviving the task. It first
 * aborts the transaction, which a producer whose commit has timed out refuses. {@code RecordCollectorImpl.closeDirty}
 * then ends before it has forgotten the changelog offsets that the task wrote. The revived task restores from offset 0,
 * but its next checkpoint takes those old offsets for the store's. If the task is recycled or the process ends at that
 * point, the rest of the restore is skipped.
 *
 * <p>These producers report a timeout as being fenced. Streams then drops its tasks without a wipe, and makes new tasks
 * and a new producer, as it does after any lost rebalance. Whether the commit went through, the changelog will tell.
 */
final class StreamsClients implements KafkaClientSupplier {
    private static final Logger LOG = LoggerFactory.getLogger(StreamsClients.class);

    private final Admin admin;
    private final Set<GivingUpProducer> open = ConcurrentHashMap.newKeySet();
    private volatile boolean abandoned;

    StreamsClients(Admin admin) {
        this.admin = admin;
    }

    /** Fails whatever the stream threads are waiting for, which is as safe as a crash. */
    void abandon() {
        abandoned = true;
        open.forEach(producer -> producer.close(Duration.ZERO));
    }

    @Override
    public Producer<byte[], byte[]> getProducer(Map<String, Object> config) {
        GivingUpProducer producer = new GivingUpProducer(config);
        open.add(producer);
        if (abandoned) {
            producer.close(Duration.ZERO);
        }
        return producer;
    }

    @Override
    public Admin getAdmin(Map<String, Object> config) {
        return Admin.create(config);
    }

    @Override
    public Consumer<byte[], byte[]> getConsumer(Map<String, Object> config) {
        return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    @Override
    public Consumer<byte[], byte[]> getRestoreConsumer(Map<String, Object> config) {
        return getConsumer(config);
    }

    @Override
    public Consumer<byte[], byte[]> getGlobalConsumer(Map<String, Object> config) {
        return getConsumer(config);
    }

    private final class GivingUpProducer extends KafkaProducer<byte[], byte[]> {
        private final String transactionalId;
        private volatile boolean hasGivenUp;

        GivingUpProducer(Map<String, Object> config) {
            super(config, new ByteArraySerializer(), new ByteArraySerializer());
            transactionalId = String.valueOf(config.get(ProducerConfig.TRANSACTIONAL_ID_CONFIG));
        }

        @Override
        public Future<RecordMetadata> send(ProducerRecord<byte[], byte[]> record, Callback callback) {
            if (hasGivenUp) {
                throw new KafkaException(fenced());
            }
            try {
                return super.send(record, (sent, error) -> {
                    // Streams keeps a send's error for its next producer too, so the records that fail as this one
                    // is closed would stop the new tasks. No commit can follow, so it need not hear of them.
                    if (!hasGivenUp) {
                        callback.onCompletion(sent, error != null && isPassing(error) ? giveUp(error) : error);
                    }
                });
            } catch (KafkaException e) {
                throw isPassing(e) ? new KafkaException(giveUp(e)) : e;
            }
        }

        @Override
        public void sendOffsetsToTransaction(
                Map<TopicPartition, OffsetAndMetadata> offsets, ConsumerGroupMetadata group) {
            orGiveUp(() -> super.sendOffsetsToTransaction(offsets, group));
        }

        @Override
        public void commitTransaction() {
            orGiveUp(super::commitTransaction);
        }

        @Override
        public void abortTransaction() {
            orGiveUp(super::abortTransaction);
        }

        @Override
        public void flush() {
            if (!hasGivenUp) {
                super.flush();
            }
        }

        /** The thread may get no task again, and so start no producer that would end the open transaction. */
        @Override
        public void close() {
            open.remove(this);
            if (!hasGivenUp && !abandoned) {
                super.close();
                return;
            }
            super.close(Duration.ZERO);
            do {
                try {
                    await(admin.fenceProducers(List.of(transactionalId)).all());
                    return;
                } catch (RetriableException e) {
                    // Nothing else can be done until the broker is back.
                }
            } while (!abandoned);
        }

        private void orGiveUp(Runnable call) {
            if (hasGivenUp) {
                throw fenced();
            }
            try {
                call.run();
            } catch (KafkaException e) {
                throw isPassing(e) ? giveUp(e) : e;
            }
        }

        /** A producer that one send has put into its error state wraps that send's failure in what it throws next. */
        private static boolean isPassing(Exception failure) {
            return Throwables.getCausalChain(failure).stream().anyMatch(RetriableException.class::isInstance);
        }

        private ProducerFencedException giveUp(Exception cause) {
            if (!hasGivenUp) {
                hasGivenUp = true;
                LOG.warn(
                        "Giving up a transaction, and going on from the last that was committed: {}",
                        cause.getMessage());
            }
            return fenced();
        }

        private static ProducerFencedException fenced() {
            return new ProducerFencedException("A transaction has timed out");
        }
    }
}
