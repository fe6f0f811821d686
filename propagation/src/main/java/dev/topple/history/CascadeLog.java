package dev.topple.history;

import com.google.common.collect.Iterators;
import com.google.common.collect.Streams;
import com.google.common.primitives.Ints;
import dev.topple.graph.GraphState;
import dev.topple.graph.Grave;
import dev.topple.graph.Node;
import dev.topple.graph.Stamp;
import dev.topple.model.entity.DeleteMode;
import dev.topple.model.entity.Deletion;
import dev.topple.model.entity.Guid;
import dev.topple.model.entity.Source;
import dev.topple.order.Moment;
import dev.topple.storage.Decoder;
import dev.topple.storage.Encoder;
import dev.topple.storage.Rows;
import dev.topple.storage.Space;
import dev.topple.storage.Symbols;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Stores cascades and their members.
 *
 * <pre>
 * CASCADES               inverted id      state | mode | cascade | moment | user | source | root | size | rules | replaced by? |
 *                                         deleted at, which release 0.1.0 did not write
 * CASCADE_MEMBERS + id   position         guid | type | name | version | shell | document | rule | via? | from? | depth | grave?
 * HELD_CASCADES          id               nothing
 * HELD_CASCADES + id     guid             nothing for a root, and 1 for an entity that is exempt
 * </pre>
 */
public final class CascadeLog {
    private final Rows rows;
    private final Symbols symbols;

    public CascadeLog(GraphState state) {
        rows = state.rows();
        symbols = state.symbols();
    }

    public @Nullable Cascade get(Guid id) {
        byte[] value = rows.get(Space.CASCADES.group(), key(id));
        return value == null ? null : read(id, value);
    }

    /** Newest first, from the given id on. */
    public Iterator<Cascade> newestFirst(@Nullable Guid from) {
        return Iterators.transform(
                rows.scan(Space.CASCADES.group(), Rows.ALL, from == null ? Rows.ALL : key(from)),
                row -> read(inverted(new Decoder(row.key()).guid()), row.value()));
    }

    /** An id that sorts after every cascade before this time, and before all others. */
    public static Guid idAt(long time) {
        return new Guid(time << 16, 0);
    }

    public void put(Cascade cascade) {
        Encoder out = new Encoder(160)
                .text(cascade.state().name())
                .text(cascade.mode().name())
                .flag(cascade.cascade());
        cascade.moment()
                .stamp()
                .write(out, symbols)
                .text(cascade.moment().kind().name())
                .text(cascade.user());
        out.number(symbols.number(cascade.source().topic()))
                .number(cascade.source().partition())
                .number(cascade.source().offset());
        out.text(cascade.root().guid())
                .number(symbols.number(cascade.root().typeName()))
                .text(cascade.root().qualifiedName());
        out.number(cascade.size())
                .number(symbols.number(cascade.rules()))
                .optional(cascade.replacedBy(), Encoder::guid)
                .number(cascade.deletedAt());
        rows.put(Space.CASCADES.group(), key(cascade.id()), out.done());
    }

    private Cascade read(Guid id, byte[] value) {
        Decoder in = new Decoder(value);
        Cascade.State state = in.constant(Cascade.State.class);
        DeleteMode mode = in.constant(DeleteMode.class);
        boolean cascade = in.flag();
        Moment moment = new Moment(Stamp.read(in, symbols), in.constant(Moment.Kind.class));
        return new Cascade(
                id,
                state,
                mode,
                cascade,
                moment,
                in.text(),
                new Source(symbol(in), in.count(), in.number()),
                new Deletion.Root(in.text(), symbol(in), in.text()),
                in.count(),
                symbol(in),
                in.optional(Decoder::guid),
                in.position() < value.length ? in.number() : moment.stamp().time());
    }

    /** Whether Topple made any cascade before this time. Ids sort by the time that a message stated, which may differ. */
    public boolean hasDeletedBefore(long time) {
        return Iterators.any(
                Iterators.concat(Iterators.limit(newestFirst(null), 1), newestFirst(idAt(time))),
                cascade -> cascade.deletedAt() < time);
    }

    /** Removes a cascade whose members have been removed. */
    public void remove(Guid id) {
        rows.remove(Space.CASCADES.group(), key(id));
    }

    public void putMember(Guid cascade, Member member) {
        Encoder out = new Encoder(member.name().length() + 64)
                .guid(member.guid())
                .number(symbols.number(member.typeName()))
                .text(member.name())
                .number(member.version())
                .flag(member.shell())
                .flag(member.document());
        out.number(symbols.number(member.rule()))
                .optional(member.via(), (to, via) -> to.number(symbols.number(via)))
                .optional(member.from(), Encoder::guid)
                .number(member.depth())
                .optional(member.previous(), Grave::write);
        rows.put(group(Space.CASCADE_MEMBERS, cascade), Ints.toByteArray(member.position()), out.done());
    }

    public @Nullable Member member(Grave grave) {
        byte[] value = rows.get(group(Space.CASCADE_MEMBERS, grave.cascade()), Ints.toByteArray(grave.position()));
        return value == null ? null : readMember(grave.position(), value);
    }

    /** From a position on, in the order of their events. */
    public Iterator<Member> members(Guid cascade, int from) {
        return Iterators.transform(
                rows.scan(group(Space.CASCADE_MEMBERS, cascade), Rows.ALL, Ints.toByteArray(from)),
                row -> readMember((int) new Decoder(row.key()).fixed(Integer.BYTES), row.value()));
    }

    public void removeMember(Grave grave) {
        rows.remove(group(Space.CASCADE_MEMBERS, grave.cascade()), Ints.toByteArray(grave.position()));
    }

    private Member readMember(int position, byte[] value) {
        Decoder in = new Decoder(value);
        return new Member(
                position,
                in.guid(),
                symbol(in),
                in.text(),
                in.count(),
                in.flag(),
                in.flag(),
                symbol(in),
                in.optional(this::symbol),
                in.optional(Decoder::guid),
                in.count(),
                in.optional(Grave::read));
    }

    /** The members that led to the one in a grave, from the root down to itself. */
    public List<Member> path(Grave grave) {
        Deque<Member> path = new ArrayDeque<>();
        for (Iterator<Member> members = members(grave.cascade(), grave.position());
                members.hasNext() && (path.isEmpty() || path.getFirst().from() != null); ) {
            Member member = members.next();
            if (path.isEmpty() || member.guid().equals(path.getFirst().from())) {
                path.addFirst(member);
            }
        }
        return List.copyOf(path);
    }

    public void hold(Guid id, Collection<Node> roots, Set<Guid> exempt) {
        exempt.forEach(guid -> rows.put(group(Space.HELD_CASCADES, id), bytes(guid), new byte[] {1}));
        rows.put(Space.HELD_CASCADES.group(), bytes(id), Rows.ALL);
        roots.forEach(root -> rows.put(group(Space.HELD_CASCADES, id), bytes(root.guid()), Rows.ALL));
    }

    /** The cascades that are held or being released, oldest first. */
    public List<Cascade> held() {
        return guids(Space.HELD_CASCADES.group())
                .map(this::get)
                .filter(Objects::nonNull)
                .toList();
    }

    public List<Guid> heldRoots(Guid id) {
        return heldGuids(id, false);
    }

    /** The entities that the message behind a held cascade reported, and that its release must leave alone. */
    public Set<Guid> heldExempt(Guid id) {
        return Set.copyOf(heldGuids(id, true));
    }

    private List<Guid> heldGuids(Guid id, boolean exempt) {
        return Streams.stream(rows.scan(group(Space.HELD_CASCADES, id), Rows.ALL))
                .filter(row -> (row.value().length > 0) == exempt)
                .map(row -> new Decoder(row.key()).guid())
                .toList();
    }

    public void endHold(Guid id) {
        rows.remove(Space.HELD_CASCADES.group(), bytes(id));
        rows.removeAll(group(Space.HELD_CASCADES, id), Rows.ALL);
    }

    private Stream<Guid> guids(byte[] group) {
        return Streams.stream(rows.scan(group, Rows.ALL)).map(row -> new Decoder(row.key()).guid());
    }

    private String symbol(Decoder in) {
        return symbols.name(in.count());
    }

    private static byte[] group(Space space, Guid id) {
        return space.key(16).guid(id).done();
    }

    private static byte[] key(Guid id) {
        return bytes(inverted(id));
    }

    private static byte[] bytes(Guid guid) {
        return new Encoder(16).guid(guid).done();
    }

    private static Guid inverted(Guid guid) {
        return new Guid(~guid.high(), ~guid.low());
    }
}
