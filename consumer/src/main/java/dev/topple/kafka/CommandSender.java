package dev.topple.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.topple.model.command.Command;
import dev.topple.model.wire.CommandFormat;
import dev.topple.model.wire.HookWriter;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/** Puts commands, backfilled messages and retried dead letters on the commands topic. Safe for several threads. */
public final class CommandSender implements AutoCloseable {
    private final String topic;
    private final RecordSender producer;

    public CommandSender(Cluster cluster) {
        topic = cluster.topics().commands();
        producer = new RecordSender(cluster);
    }

    /** Returns once the broker has it. */
    public void send(String estate, Command command) {
        send(estate, CommandFormat.write(command));
        flush();
    }

    /** A hook message or a command of any size. Call {@link #flush} to know that it arrived. */
    public void send(String estate, byte[] document) {
        HookWriter.records(document, HookWriter.MAX_RECORD_BYTES)
                .forEach(value -> send(estate, value, new RecordHeaders()));
    }

    /** A dead letter's value, with the timestamp of the record that it first came in. Call {@link #flush} to know that it arrived. */
    public void retry(String estate, byte @Nullable [] value, long timestamp) {
        send(estate, value, JournalHeaders.retry(timestamp));
    }

    private void send(String estate, byte @Nullable [] value, Headers headers) {
        producer.send(new ProducerRecord<>(topic, 0, estate.getBytes(UTF_8), value, headers));
    }

    /** Throws if any send has failed. Every later call does too, so make a new sender then. */
    public void flush() {
        producer.flush();
    }

    @Override
    public void close() {
        producer.close();
    }
}
