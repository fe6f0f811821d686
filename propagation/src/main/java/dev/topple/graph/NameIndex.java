package dev.topple.graph;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterators;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import dev.topple.model.entity.DeleteMode;
import dev.topple.storage.Decoder;
import dev.topple.storage.Encoder;
import dev.topple.storage.Row;
import dev.topple.storage.Rows;
import dev.topple.storage.Space;
import dev.topple.storage.Symbols;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Entities by type and name, in name order. A name's group is its start, up to the table: {@code db.t} for {@code
 * db.t@ns}, its columns, its storage and its DDL, which therefore share one record. Only speed depends on that cut.
 *
 * <pre>
 * group  start of the name | 0
 * key    rest of the name | 0 | type
 * value  holder? | holders | tombstone? | grave?
 * tombstone  stamp | hard | cascade | new name? | earlier tombstone?
 * </pre>
 */
public final class NameIndex {
    private static final int MAX_GROUP_BYTES = 200;
    /** Past this length, a name is stored as its start and a hash, and a longer prefix lists all that share that start. */
    private static final int MAX_KEY_BYTES = 16_000;

    /** A row of the index. */
    public static final class Listing {
        private final byte[] group;
        private final Row row;
        private final String typeName;

        private Listing(byte[] group, Row row, String typeName) {
            this.group = group;
            this.row = row;
            this.typeName = typeName;
        }

        public String typeName() {
            return typeName;
        }

        /** Null for a name so long that the index has only its start. */
        public @Nullable String name() {
            byte[] name = Bytes.concat(
                    Arrays.copyOfRange(group, 1, group.length - 1),
                    Arrays.copyOf(row.key(), Bytes.lastIndexOf(row.key(), (byte) 0)));
            return name.length > MAX_KEY_BYTES ? null : new String(name, UTF_8);
        }
    }

    private final Rows rows;
    private final Symbols symbols;

    public NameIndex(Rows rows, Symbols symbols) {
        this.rows = rows;
        this.symbols = symbols;
    }

    public NameEntry get(String typeName, String name) {
        int type = symbols.find(typeName);
        if (type == 0) {
            return NameEntry.UNKNOWN;
        }
        Cut cut = Cut.of(spaceOf(typeName), stored(name));
        byte[] value = rows.get(cut.group(), cut.key(type));
        return value == null ? NameEntry.UNKNOWN : read(value);
    }

    public void put(String typeName, String name, NameEntry entry) {
        Cut cut = Cut.of(spaceOf(typeName), stored(name));
        Encoder out = new Encoder(64)
                .optional(entry.holder(), Encoder::guid)
                .number(entry.holders())
                .optional(entry.tombstone(), (to, tombstone) -> writeTombstone(to, tombstone, Tombstone.KEPT))
                .optional(entry.lastGrave(), Grave::write);
        rows.put(cut.group(), cut.key(symbols.number(typeName)), out.done());
    }

    /**
     * Lists names of the given types that may start with a prefix: all that do, and a few that do not if it is very long.
     *
     * @param from lists no name before this one, which has the prefix
     */
    public Iterator<Listing> list(Collection<String> typeNames, String prefix, String from) {
        Set<String> wanted = Set.copyOf(typeNames);
        List<Iterator<Listing>> spaces = wanted.stream()
                .map(NameIndex::spaceOf)
                .distinct()
                .sorted()
                .map(space -> list(space, shortened(prefix), shortened(from)))
                .toList();
        return Iterators.filter(
                Iterators.mergeSorted(spaces, NameIndex::inNameOrder), listing -> wanted.contains(listing.typeName));
    }

    /** Every row, for tidying. */
    public Iterator<Listing> all() {
        return Iterators.concat(list(Space.NAMES, Rows.ALL, Rows.ALL), list(Space.CATALOG_NAMES, Rows.ALL, Rows.ALL));
    }

    /** The entry as it is now. */
    public NameEntry entry(Listing listing) {
        byte[] value = rows.get(listing.group, listing.row.key());
        return value == null ? NameEntry.UNKNOWN : read(value);
    }

    public void remove(String typeName, String name) {
        Cut cut = Cut.of(spaceOf(typeName), stored(name));
        rows.remove(cut.group(), cut.key(symbols.find(typeName)));
    }

    private Iterator<Listing> list(Space space, byte[] prefix, byte[] from) {
        Cut within = Cut.of(space, prefix);
        Cut start = Cut.of(space, from);
        byte[] first = start.group();
        Iterator<byte[]> groups = within.at < prefix.length
                ? Iterators.singletonIterator(within.group())
                : rows.groups(Bytes.concat(space.group(), prefix), first);
        return Iterators.concat(Iterators.transform(
                groups,
                group -> Iterators.transform(
                        rows.scan(group, within.rest(), Arrays.equals(group, first) ? start.rest() : within.rest()),
                        row -> new Listing(group, row, typeOf(row)))));
    }

    private static int inNameOrder(Listing one, Listing other) {
        return Arrays.compareUnsigned(
                Bytes.concat(Arrays.copyOfRange(one.group, 1, one.group.length), one.row.key()),
                Bytes.concat(Arrays.copyOfRange(other.group, 1, other.group.length), other.row.key()));
    }

    private String typeOf(Row row) {
        return symbols.name(new Decoder(row.key(), Bytes.lastIndexOf(row.key(), (byte) 0) + 1).count());
    }

    private NameEntry read(byte[] value) {
        Decoder in = new Decoder(value);
        return new NameEntry(
                in.optional(Decoder::guid),
                in.count(),
                in.optional(from -> readTombstone(from, Tombstone.KEPT)),
                in.optional(Grave::read));
    }

    private void writeTombstone(Encoder out, Tombstone tombstone, int room) {
        tombstone
                .stamp()
                .write(out, symbols)
                .flag(tombstone.mode() == DeleteMode.HARD)
                .flag(tombstone.cascade())
                .optional(tombstone.renamedTo(), Encoder::text)
                .optional(
                        room > 1 ? tombstone.earlier() : null, (to, earlier) -> writeTombstone(to, earlier, room - 1));
    }

    private Tombstone readTombstone(Decoder in, int room) {
        if (room == 0) {
            throw Decoder.damaged("a name has too many tombstones");
        }
        return new Tombstone(
                Stamp.read(in, symbols),
                in.flag() ? DeleteMode.HARD : DeleteMode.SOFT,
                in.flag(),
                in.optional(Decoder::text),
                in.optional(from -> readTombstone(from, room - 1)));
    }

    private static Space spaceOf(String typeName) {
        return typeName.startsWith("trino_") ? Space.CATALOG_NAMES : Space.NAMES;
    }

    private static byte[] stored(String name) {
        byte[] bytes = name.getBytes(UTF_8);
        return bytes.length <= MAX_KEY_BYTES
                ? bytes
                : Bytes.concat(
                        shortened(name), Hashing.sha256().hashBytes(bytes).asBytes());
    }

    private static byte[] shortened(String name) {
        byte[] bytes = name.getBytes(UTF_8);
        return Arrays.copyOf(bytes, Math.min(bytes.length, MAX_KEY_BYTES));
    }

    /** A name, and the index at which its group ends. */
    private static final class Cut {
        private final Space space;
        private final byte[] name;
        private final int at;

        private Cut(Space space, byte[] name, int at) {
            this.space = space;
            this.name = name;
            this.at = at;
        }

        static Cut of(Space space, byte[] name) {
            int dotsLeft = space == Space.CATALOG_NAMES ? 3 : 2;
            int at = 0;
            while (at < Math.min(name.length, MAX_GROUP_BYTES)
                    && name[at] != '@'
                    && name[at] != 0
                    && (name[at] != '.' || --dotsLeft > 0)) {
                at++;
            }
            return new Cut(space, name, at);
        }

        byte[] group() {
            return space.key(at + 1).raw(name, 0, at).octet(0).done();
        }

        byte[] rest() {
            return Arrays.copyOfRange(name, at, name.length);
        }

        byte[] key(int type) {
            return new Encoder(name.length - at + 2)
                    .raw(name, at, name.length - at)
                    .octet(0)
                    .number(type)
                    .done();
        }
    }
}
