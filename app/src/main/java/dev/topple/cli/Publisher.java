package dev.topple.cli;

import dev.topple.kafka.Cluster;
import dev.topple.model.wire.HookWriter;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** Puts records on partition 0 of a topic, so that they keep their order. One that is too large is packed as a hook would. */
final class Publisher implements AutoCloseable {
    private final KafkaProducer<byte[], byte[]> producer;
    private final String topic;
    private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();

    Publisher(Cluster cluster, String topic) {
        this.producer = cluster.producer();
        this.topic = topic;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback has the outcome.
    void publish(byte[] record) {
        // A part that a hook has split already is a little larger than a slice, and must go as it is.
        for (byte[] value : record.length <= 1_000_000
                ? List.of(record)
                : HookWriter.records(record, HookWriter.MAX_RECORD_BYTES)) {
            producer.send(
                    new ProducerRecord<>(topic, 0, null, value), (sent, error) -> failure.compareAndSet(null, error));
            check();
        }
    }

    /** Returns once the broker has everything. */
    @Override
    public void close() {
        producer.close();
        check();
    }

    private void check() {
        Exception error = failure.get();
        if (error != null) {
            throw new KafkaException("Cannot write to " + topic + ".", error);
        }
    }
}
