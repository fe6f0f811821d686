package dev.topple.kafka;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Longs;
import dev.topple.model.entity.Source;
import dev.topple.model.hook.Refusal;
import dev.topple.pipeline.Input;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/**
 * The headers that say where a record of the journal, or a dead letter, came from. All are text, and follow the record's
 * own, so the last of each name is Topple's.
 */
public final class JournalHeaders {
    public static final String REASON = "topple.reason";
    public static final String DETAIL = "topple.detail";
    public static final String STACK_TRACE = "topple.stack-trace";
    public static final String ESTATE = "topple.estate";
    /** On the other parts of a split message, which come just before its dead letter: that one's source. */
    public static final String PART_OF = "topple.part-of";

    private static final String FORMAT = "topple.format";
    private static final String TOPIC = "topple.topic";
    private static final String TOPIC_ID = "topple.topic-id";
    private static final String PARTITION = "topple.partition";
    private static final String OFFSET = "topple.offset";
    private static final String SLICE = "topple.slice";
    private static final String TIMESTAMP = "topple.timestamp";
    private static final String CHANNEL = "topple.channel";
    private static final String RETRY = "topple.retry";
    private static final String VERSION = "1";

    /** That of the longest name of a topic. */
    private static final int MAX_LENGTH = 249;

    private JournalHeaders() {}

    /** The record's own headers, and then its origin. */
    public static Headers of(Input record, Iterable<Header> own) {
        Headers headers = new RecordHeaders();
        for (Header header : own) {
            if (!header.key().startsWith("topple.")) {
                headers.add(header);
            }
        }
        add(headers, FORMAT, VERSION);
        add(headers, TOPIC, record.source().topic());
        if (record.topicId() != null) {
            add(headers, TOPIC_ID, record.topicId());
        }
        add(headers, PARTITION, record.source().partition());
        add(headers, OFFSET, record.source().offset());
        add(headers, SLICE, record.slice());
        add(headers, TIMESTAMP, record.timestamp());
        add(headers, CHANNEL, record.channel());
        return headers;
    }

    /**
     * The record as intake received it.
     *
     * @throws Refusal if this release of Topple did not write the headers
     */
    public static Input read(Headers headers, long receivedAt, byte @Nullable [] key, byte @Nullable [] value) {
        String format = text(headers, FORMAT);
        if (format != null && !format.equals(VERSION) && format.matches("\\d{1,3}")) {
            throw new Refusal(
                    Refusal.Reason.UNSUPPORTED_VERSION,
                    "",
                    "it has format " + format + ". Run the release that wrote it, or a later one.");
        }
        try {
            checkArgument(VERSION.equals(format));
            return origin(headers, receivedAt, key, value);
        } catch (IllegalArgumentException e) {
            throw new Refusal(
                    Refusal.Reason.MALFORMED_MESSAGE,
                    "",
                    "The record has no origin, so Topple did not write it to the journal. Send messages to a hook topic.",
                    e);
        }
    }

    private static Input origin(Headers headers, long receivedAt, byte @Nullable [] key, byte @Nullable [] value) {
        Source source = new Source(
                required(headers, TOPIC), natural(headers, PARTITION), Long.parseLong(required(headers, OFFSET)));
        return new Input(
                source,
                text(headers, TOPIC_ID),
                natural(headers, SLICE),
                Input.Channel.valueOf(required(headers, CHANNEL)),
                Long.parseLong(required(headers, TIMESTAMP)),
                receivedAt,
                key,
                value);
    }

    public static Input read(ConsumerRecord<byte[], byte[]> record) {
        return read(record.headers(), record.timestamp(), record.key(), record.value());
    }

    static Headers retry(long timestamp) {
        Headers headers = new RecordHeaders();
        add(headers, RETRY, timestamp);
        return headers;
    }

    /** The first timestamp of a dead letter that is being sent again; null for any other record. */
    public static @Nullable Long retriedFrom(Headers headers) {
        String text = text(headers, RETRY);
        return text == null ? null : Longs.tryParse(text);
    }

    public static void add(Headers headers, String name, Object value) {
        headers.add(name, value.toString().getBytes(UTF_8));
    }

    public static @Nullable String text(Headers headers, String name) {
        Header header = headers.lastHeader(name);
        return header == null || header.value() == null ? null : new String(header.value(), UTF_8);
    }

    private static String required(Headers headers, String name) {
        String text = text(headers, name);
        checkArgument(text != null && text.length() <= MAX_LENGTH);
        return text;
    }

    private static int natural(Headers headers, String name) {
        int number = Integer.parseInt(required(headers, name));
        checkArgument(number >= 0);
        return number;
    }
}
