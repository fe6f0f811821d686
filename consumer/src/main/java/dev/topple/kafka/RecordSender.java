package dev.topple.kafka;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** A producer that remembers the first send to fail, so that no loss goes unnoticed. Safe for several threads. */
public final class RecordSender implements AutoCloseable {
    private final KafkaProducer<byte[], byte[]> producer;
    private final AtomicReference<@Nullable KafkaException> failure = new AtomicReference<>();

    public RecordSender(Cluster cluster) {
        producer = cluster.producer();
    }

    /** Throws if an earlier send has failed. */
    @SuppressWarnings("FutureReturnValueIgnored") // The callback has the outcome.
    public void send(ProducerRecord<byte[], byte[]> record) {
        producer.send(record, (sent, error) -> {
            if (error != null) {
                failure.compareAndSet(
                        null,
                        new KafkaException("Cannot write to " + record.topic() + ": " + error.getMessage(), error));
            }
        });
        check();
    }

    /** Returns once the broker has everything. Throws if any send has failed, as every later call then does. */
    public void flush() {
        producer.flush();
        check();
    }

    private void check() {
        KafkaException error = failure.get();
        if (error != null) {
            throw new KafkaException(error.getMessage(), error.getCause());
        }
    }

    @Override
    public void close() {
        producer.close(Duration.ofSeconds(10));
    }
}
