package dev.topple.recovery;

import com.google.common.collect.Iterators;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import dev.topple.model.entity.EntityEvent;
import dev.topple.model.entity.Guid;
import dev.topple.model.entity.Source;
import dev.topple.model.type.EntityType;
import dev.topple.model.wire.JsonObject;
import dev.topple.model.wire.JsonValues;
import dev.topple.model.wire.WireLimits;
import dev.topple.storage.Decoder;
import dev.topple.storage.Encoder;
import dev.topple.storage.Rows;
import dev.topple.storage.Space;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an index holds that has followed some events: the live entities, each by its guid. During a rebuild it is kept in
 * the estate's store, so that it may be as large as the graph and outlives a crash.
 *
 * <pre>
 * ANNOUNCED + e + first 12 bytes of a guid    last 4 bytes    type | name | hash of the event's entity | time
 * ANNOUNCED + p + first 12 bytes of a guid    last 4 bytes    the partition and timestamp of its last event
 * ANNOUNCED + c                               offset          the time of this estate's command there, or 0
 * </pre>
 */
final class Announced {
    /** An entity as its last event showed it. */
    record Entry(Guid guid, String typeName, String name, long hash, long time) {}

    /**
     * An event, as far as it matters here.
     *
     * @param entry null if its id is no guid, as for a document that only an index has
     */
    record Event(
            Source source,
            long time,
            boolean isDelete,
            @Nullable Entry entry) {}

    private final Rows rows;
    private final byte[] entities = Space.ANNOUNCED.key(1).octet('e').done();
    private final byte[] places = Space.ANNOUNCED.key(1).octet('p').done();
    private final byte[] commands = Space.ANNOUNCED.key(1).octet('c').done();

    /** An event nests a little deeper than the message behind it. */
    private final JsonValues json = new JsonValues(new WireLimits(WireLimits.DEFAULT.messageBytes(), 1000));

    Announced(Rows rows) {
        this.rows = rows;
    }

    /** Throws a {@link Refusal} unless Topple wrote it. */
    Event parse(byte[] event) {
        JsonObject whole = json.read(event);
        JsonObject message = JsonObject.of(whole.map("message"));
        JsonObject entity = JsonObject.of(message.map("entity"));
        JsonObject source = JsonObject.of(JsonObject.of(whole.map("topple")).map("source"));
        Guid guid = Guid.parse(entity.text("guid"));
        long time = message.number("eventTime", 0);
        return new Event(
                new Source(source.text("topic"), (int) source.number("partition", 0), source.number("offset", 0)),
                time,
                message.text("operationType").equals(EntityEvent.Operation.ENTITY_DELETE.name()),
                guid == null
                        ? null
                        : new Entry(
                                guid,
                                entity.text("typeName"),
                                JsonObject.of(entity.map("attributes")).text(EntityType.QUALIFIED_NAME),
                                Hashing.murmur3_128()
                                        .hashUnencodedChars(entity.fields().toString())
                                        .asLong(),
                                time));
    }

    /**
     * Follows an event of the output topic, whose partitions are read one after the other. An entity's events share a
     * partition until the topic is given more, and between two partitions only their timestamps tell the order.
     */
    void follow(Event event, int partition, long timestamp) {
        if (event.entry() == null) {
            return;
        }
        Guid guid = event.entry().guid();
        byte[] last = rows.get(group(places, guid), key(guid));
        if (last != null) {
            Decoder in = new Decoder(last);
            if (in.count() != partition && in.number() > timestamp) {
                return;
            }
        }
        rows.put(
                group(places, guid),
                key(guid),
                new Encoder(12).number(partition).number(timestamp).done());
        follow(event);
    }

    void follow(Event event) {
        Entry entry = event.entry();
        if (entry != null && event.isDelete()) {
            rows.remove(group(entities, entry.guid()), key(entry.guid()));
        } else if (entry != null) {
            rows.put(
                    group(entities, entry.guid()),
                    key(entry.guid()),
                    new Encoder(96)
                            .text(entry.typeName())
                            .text(entry.name())
                            .fixed(entry.hash(), 8)
                            .number(entry.time())
                            .done());
        }
        spill();
    }

    @Nullable
    Entry get(Guid guid) {
        byte[] value = rows.get(group(entities, guid), key(guid));
        return value == null ? null : read(guid, value);
    }

    Iterator<Entry> all() {
        return Iterators.concat(Iterators.transform(
                rows.groups(entities, entities),
                group -> Iterators.transform(
                        rows.scan(group, Rows.ALL),
                        row -> read(
                                new Decoder(Bytes.concat(group, row.key()), entities.length).guid(), row.value()))));
    }

    /** The estates share the commands topic and the output, so an event's source does not say whose it is. */
    void noteCommand(long offset, long time) {
        rows.put(
                commands, Longs.toByteArray(offset), new Encoder(8).number(time).done());
        spill();
    }

    /** The time tells commands apart that had the same offset in topics of the same name. */
    boolean hasCommand(long offset, long time) {
        byte[] value = rows.get(commands, Longs.toByteArray(offset));
        return value != null && List.of(0L, time).contains(new Decoder(value).number());
    }

    private void spill() {
        if (rows.changedPages() > 128) {
            rows.commit();
        }
    }

    private static Entry read(Guid guid, byte[] value) {
        Decoder in = new Decoder(value);
        return new Entry(guid, in.text(), in.text(), in.fixed(8), in.number());
    }

    private static byte[] group(byte[] prefix, Guid guid) {
        return new Encoder(14)
                .raw(prefix, 0, prefix.length)
                .fixed(guid.high(), 8)
                .fixed(guid.low() >>> 32, 4)
                .done();
    }

    private static byte[] key(Guid guid) {
        return Ints.toByteArray((int) guid.low());
    }
}
