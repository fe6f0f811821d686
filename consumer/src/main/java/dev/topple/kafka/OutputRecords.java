package dev.topple.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.topple.model.entity.EntityEvent;
import dev.topple.model.type.Model;
import dev.topple.model.wire.EventWriter;
import dev.topple.pipeline.DeadLetter;
import dev.topple.pipeline.Input;
import java.util.List;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** Turns events and dead letters into the records of the output topics. Not for several threads. */
public final class OutputRecords {
    /** Takes one record for a topic. */
    public interface Sender {
        void send(String topic, byte @Nullable [] key, byte @Nullable [] value, @Nullable Headers headers);
    }

    private final TopicSettings topics;
    private final EventWriter writer;
    private final Sender sender;

    public OutputRecords(TopicSettings topics, Model model, Sender sender) {
        this.topics = topics;
        this.writer = new EventWriter(model);
        this.sender = sender;
    }

    public void event(EntityEvent event, byte[] value) {
        byte[] key = event.entity().guid().getBytes(UTF_8);
        sender.send(topics.entities(), key, value, null);
        if (event.deletion() != null) {
            sender.send(topics.deletes(), key, value, null);
        }
        if (topics.documents() != null) {
            sender.send(
                    topics.documents(), key, event.deletion() == null ? writer.document(event.entity()) : null, null);
        }
    }

    /** The other parts of a split message go first, so that nothing of it is lost. */
    public void deadLetter(DeadLetter letter, @Nullable String estate, Iterable<Header> ownHeaders) {
        for (Input part : letter.otherParts()) {
            Headers headers = JournalHeaders.of(part, List.of());
            JournalHeaders.add(headers, JournalHeaders.PART_OF, letter.record().source());
            sender.send(topics.deadLetters(), part.key(), part.value(), headers);
        }
        Headers headers = JournalHeaders.of(letter.record(), ownHeaders);
        JournalHeaders.add(headers, JournalHeaders.REASON, letter.reason());
        JournalHeaders.add(headers, JournalHeaders.DETAIL, letter.detail());
        if (letter.stackTrace() != null) {
            JournalHeaders.add(headers, JournalHeaders.STACK_TRACE, letter.stackTrace());
        }
        if (estate != null) {
            JournalHeaders.add(headers, JournalHeaders.ESTATE, estate);
        }
        sender.send(topics.deadLetters(), letter.record().key(), letter.record().value(), headers);
    }
}
