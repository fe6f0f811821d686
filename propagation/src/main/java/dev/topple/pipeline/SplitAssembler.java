package dev.topple.pipeline;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import com.google.common.collect.Streams;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import dev.topple.model.entity.Source;
import dev.topple.model.hook.Refusal;
import dev.topple.model.hook.Refusal.Reason;
import dev.topple.model.wire.HookReader;
import dev.topple.model.wire.Part;
import dev.topple.model.wire.WireLimits;
import dev.topple.storage.Blobs;
import dev.topple.storage.Decoder;
import dev.topple.storage.Encoder;
import dev.topple.storage.Row;
import dev.topple.storage.Rows;
import dev.topple.storage.Space;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the parts of split messages in the store until all have come, in any order and from any partition. What waits
 * is bounded: past that, the message that has waited longest is given up.
 *
 * <pre>
 * SPLIT_MESSAGES     hash of topic and id    id | parts | parts here | text bytes | stored bytes | first arrival
 * SPLIT_PARTS + hash index                   the record
 * </pre>
 */
final class SplitAssembler {
    private static final int MAX_WAITING = 1000;
    private static final int ROW_OVERHEAD = 100;
    private static final int MAX_CHANGED_PAGES = 32;

    /** A message that waits. */
    record Waiting(HashCode key, String id, int count, int arrived, long textBytes, long storedBytes, long since) {
        boolean isWhole() {
            return arrived == count;
        }
    }

    private final Rows rows;
    private final Blobs blobs;
    private final HookReader reader;
    private final WireLimits limits;

    SplitAssembler(Rows rows, HookReader reader, WireLimits limits) {
        this.rows = rows;
        this.blobs = new Blobs(rows);
        this.reader = reader;
        this.limits = limits;
    }

    /** Returns the message if this part completes it. */
    @Nullable
    Waiting add(Input record, Part part, Consumer<DeadLetter> out) {
        HashCode key = Hashing.sha256().hashString(record.source().topic() + '\0' + part.messageId(), UTF_8);
        byte[] known = rows.get(Space.SPLIT_MESSAGES.group(), key.asBytes());
        Waiting before = known == null
                ? new Waiting(key, part.messageId(), part.count(), 0, 0, 0, record.receivedAt())
                : read(key, known);
        if (before.count() != part.count()) {
            throw new Refusal(
                    Reason.MALFORMED_MESSAGE,
                    "msgSplitCount",
                    "an earlier part of this message said " + before.count() + ", not " + part.count() + ".");
        }
        Input earlier = part(before, part.index());
        if (earlier != null) {
            if (!textOf(earlier).equals(part.text())) {
                throw new Refusal(
                        Reason.MALFORMED_MESSAGE,
                        "msgSplitIdx",
                        "another part with this index came at " + earlier.source() + ".");
            }
            return null;
        }
        byte[] stored = encode(record);
        Waiting message = new Waiting(
                key,
                before.id(),
                before.count(),
                before.arrived() + 1,
                before.textBytes() + part.text().length(),
                before.storedBytes() + stored.length + ROW_OVERHEAD,
                before.since());
        blobs.put(partsOf(message), Ints.toByteArray(part.index()), stored);
        rows.put(
                Space.SPLIT_MESSAGES.group(),
                key.asBytes(),
                new Encoder(80)
                        .text(message.id())
                        .number(message.count())
                        .number(message.arrived())
                        .number(message.textBytes())
                        .number(message.storedBytes())
                        .number(message.since())
                        .done());
        rows.commit();
        if (message.textBytes() / 4 * 3 > limits.messageBytes() + 2L) {
            giveUp(message, reader.tooLarge(), out);
            return null;
        }
        if (message.isWhole()) {
            return message;
        }
        makeRoom(out);
        return null;
    }

    private void makeRoom(Consumer<DeadLetter> out) {
        List<Waiting> all = waiting();
        long bytes = all.stream().mapToLong(Waiting::storedBytes).sum();
        for (int i = 0; all.size() - i > MAX_WAITING || bytes > limits.messageBytes() * 3L / 2; i++) {
            bytes -= all.get(i).storedBytes();
            giveUp(all.get(i), incomplete(all.get(i), "before too many other parts were waiting"), out);
        }
    }

    /** Gives up on messages whose first part came at or before this time. */
    void expire(long time, String when, Consumer<DeadLetter> out) {
        waiting().stream()
                .filter(message -> message.since() <= time)
                .forEach(message -> giveUp(message, incomplete(message, when), out));
    }

    /** Oldest first. */
    List<Waiting> waiting() {
        return Streams.stream(rows.scan(Space.SPLIT_MESSAGES.group(), Rows.ALL))
                .map(row -> read(HashCode.fromBytes(row.key()), row.value()))
                .sorted(Comparator.comparing(Waiting::since))
                .toList();
    }

    /** The joined text of a whole message, which is read a part at a time. */
    InputStream text(Waiting message) {
        Iterator<InputStream> texts = Iterators.transform(
                parts(message).iterator(),
                record -> new ByteArrayInputStream(textOf(record).getBytes(ISO_8859_1)));
        return new BufferedInputStream(new SequenceInputStream(Iterators.asEnumeration(texts)));
    }

    Iterable<Input> parts(Waiting message) {
        return () -> {
            Iterator<Row> firstRows =
                    Iterators.filter(rows.scan(partsOf(message), Rows.ALL), row -> row.key().length == Integer.BYTES);
            return Iterators.transform(firstRows, row -> requireNonNull(part(message, Ints.fromByteArray(row.key()))));
        };
    }

    void remove(Waiting message) {
        rows.remove(Space.SPLIT_MESSAGES.group(), message.key().asBytes());
        // A page stays on the heap until it is committed, and all of them together may be larger than the message.
        rows.scan(partsOf(message), Rows.ALL).forEachRemaining(row -> {
            rows.remove(partsOf(message), row.key());
            if (rows.changedPages() > MAX_CHANGED_PAGES) {
                rows.commit();
            }
        });
        rows.commit();
    }

    private void giveUp(Waiting message, Refusal refusal, Consumer<DeadLetter> out) {
        parts(message).forEach(record -> out.accept(new DeadLetter(record, refusal)));
        remove(message);
    }

    private static Refusal incomplete(Waiting message, String when) {
        return new Refusal(
                Reason.INCOMPLETE_SPLIT,
                "",
                "Only " + message.arrived() + " of the " + message.count() + " parts of message " + message.id()
                        + " came " + when + ".");
    }

    private String textOf(Input record) {
        return requireNonNull(reader.part(reader.parse(requireNonNull(record.value()))))
                .text();
    }

    private @Nullable Input part(Waiting message, int index) {
        byte[] stored = blobs.get(partsOf(message), Ints.toByteArray(index));
        if (stored == null) {
            return null;
        }
        Decoder in = new Decoder(stored);
        return new Input(
                new Source(in.text(), in.count(), in.number()),
                null,
                in.count(),
                in.constant(Input.Channel.class),
                in.number(),
                in.number(),
                in.optional(Decoder::bytes),
                in.bytes());
    }

    private static byte[] encode(Input record) {
        byte[] value = requireNonNull(record.value());
        return new Encoder(value.length + 128)
                .text(record.source().topic())
                .number(record.source().partition())
                .number(record.source().offset())
                .number(record.slice())
                .text(record.channel().name())
                .number(record.timestamp())
                .number(record.receivedAt())
                .optional(record.key(), Encoder::bytes)
                .bytes(value)
                .done();
    }

    private static Waiting read(HashCode key, byte[] value) {
        Decoder in = new Decoder(value);
        return new Waiting(key, in.text(), in.count(), in.count(), in.number(), in.number(), in.number());
    }

    private static byte[] partsOf(Waiting message) {
        return Bytes.concat(Space.SPLIT_PARTS.group(), message.key().asBytes());
    }
}
