package dev.topple.cli;

import dev.topple.kafka.Cluster;
import dev.topple.kafka.RecordSender;
import dev.topple.model.wire.HookWriter;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Puts records on partition 0 of a topic, so that they keep their order. One that is too large is packed as a hook would. */
final class Publisher implements AutoCloseable {
    /** A part that a hook has split already is a little larger than a slice, and must go as it is. */
    private static final int MAX_BYTES = 1_000_000;

    private final RecordSender sender;
    private final String topic;

    Publisher(Cluster cluster, String topic) {
        this.sender = new RecordSender(cluster);
        this.topic = topic;
    }

    void publish(byte[] record) {
        List<byte[]> values =
                record.length <= MAX_BYTES ? List.of(record) : HookWriter.records(record, HookWriter.MAX_RECORD_BYTES);
        values.forEach(value -> sender.send(new ProducerRecord<>(topic, 0, null, value)));
    }

    /** Returns once the broker has everything. */
    @Override
    public void close() {
        try (sender) {
            sender.flush();
        }
    }
}
