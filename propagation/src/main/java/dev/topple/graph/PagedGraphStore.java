package dev.topple.graph;

import com.google.common.collect.Iterators;
import com.google.common.primitives.Ints;
import dev.topple.model.entity.Guid;
import dev.topple.model.type.Role;
import dev.topple.storage.Blobs;
import dev.topple.storage.Decoder;
import dev.topple.storage.Encoder;
import dev.topple.storage.Row;
import dev.topple.storage.Rows;
import dev.topple.storage.Space;
import dev.topple.storage.Symbols;
import dev.topple.storage.Values;
import java.util.Collections;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * The durable graph. Entities that one message creates share the first twelve bytes of their guids, and so a group: a
 * table with its columns and all their links is one record, and their attributes are another.
 *
 * <pre>
 * NODES   last 4 guid bytes                                   flags | type | name | stamp | version
 *         last 4 guid bytes | 2 * kind + side | other guid    stamp
 * BODIES  last 4 guid bytes                                   attributes | annotations | who and when, first and last
 * </pre>
 */
public final class PagedGraphStore implements GraphStore {
    private static final int SLOT_BYTES = 4;
    private static final int SHELL = 1;
    private static final int DELETED = 2;

    private final Rows rows;
    private final Blobs blobs;
    private final Symbols symbols;

    public PagedGraphStore(Rows rows, Symbols symbols) {
        this.rows = rows;
        this.blobs = new Blobs(rows);
        this.symbols = symbols;
    }

    @Override
    public @Nullable Node node(Guid guid) {
        byte[] value = rows.get(group(Space.NODES, guid), slot(guid));
        return value == null ? null : readNode(guid, value);
    }

    @Override
    public Iterator<Node> nodes(@Nullable Guid after) {
        byte[] space = Space.NODES.group();
        Iterator<byte[]> groups = rows.groups(space, after == null ? space : group(Space.NODES, after));
        return Iterators.filter(
                Iterators.concat(Iterators.transform(groups, this::nodesOf)),
                node -> after == null || node.guid().compareTo(after) > 0);
    }

    private Iterator<Node> nodesOf(byte[] group) {
        Decoder key = new Decoder(group, 1);
        long high = key.fixed(8);
        long low = key.fixed(4) << 32;
        Iterator<Row> nodes = Iterators.filter(rows.scan(group, Rows.ALL), row -> row.key().length == SLOT_BYTES);
        return Iterators.transform(
                nodes, row -> readNode(new Guid(high, low | new Decoder(row.key()).fixed(SLOT_BYTES)), row.value()));
    }

    private Node readNode(Guid guid, byte[] value) {
        Decoder in = new Decoder(value);
        int flags = in.octet();
        return new Node(
                guid,
                symbols.name(in.count()),
                in.text(),
                (flags & SHELL) != 0,
                (flags & DELETED) != 0,
                Stamp.read(in, symbols),
                in.count());
    }

    @Override
    public void putNode(Node node) {
        Encoder out = new Encoder(node.name().length() + 24)
                .octet((node.shell() ? SHELL : 0) | (node.deleted() ? DELETED : 0))
                .number(symbols.number(node.typeName()))
                .text(node.name());
        byte[] group = group(Space.NODES, node.guid());
        if (rows.isEmpty(group)) {
            rows.knowEmpty(group(Space.BODIES, node.guid()));
        }
        rows.put(
                group,
                slot(node.guid()),
                node.stamp().write(out, symbols).number(node.version()).done());
    }

    @Override
    public Body body(Guid guid) {
        byte[] value = blobs.get(group(Space.BODIES, guid), slot(guid));
        if (value == null) {
            return Body.EMPTY;
        }
        Decoder in = new Decoder(value);
        return new Body(Values.readMap(in), Values.readMap(in), in.text(), in.number(), in.text(), in.number());
    }

    @Override
    public void putBody(Guid guid, Body body) {
        Encoder out = new Encoder(256);
        Values.writeMap(out, body.attributes());
        Values.writeMap(out, body.annotations());
        out.text(body.createdBy())
                .number(body.createTime())
                .text(body.updatedBy())
                .number(body.updateTime());
        blobs.put(group(Space.BODIES, guid), slot(guid), out.done());
    }

    @Override
    public void remove(Guid guid) {
        rows.remove(group(Space.NODES, guid), slot(guid));
        blobs.remove(group(Space.BODIES, guid), slot(guid));
    }

    @Override
    public @Nullable Stamp link(Guid guid, Role role, Guid other) {
        byte[] value = rows.get(
                group(Space.NODES, guid),
                linkKey(guid, role, symbols.find(role.kind())).guid(other).done());
        return value == null ? null : Stamp.read(new Decoder(value), symbols);
    }

    @Override
    public Iterator<Link> links(Guid guid, Role role) {
        int kind = symbols.find(role.kind());
        return kind == 0
                ? Collections.emptyIterator()
                : Iterators.transform(
                        rows.scan(
                                group(Space.NODES, guid),
                                linkKey(guid, role, kind).done()),
                        this::readLink);
    }

    @Override
    public Iterator<Link> links(Guid guid) {
        byte[] slot = slot(guid);
        return Iterators.transform(rows.scan(group(Space.NODES, guid), slot, Rows.after(slot)), this::readLink);
    }

    private Link readLink(Row row) {
        Decoder key = new Decoder(row.key(), SLOT_BYTES);
        int role = key.count();
        return new Link(
                new Role(symbols.name(role / 2), role % 2 == 0),
                key.guid(),
                Stamp.read(new Decoder(row.value()), symbols));
    }

    @Override
    public void putHalf(Guid guid, Role role, Guid other, Stamp stamp) {
        rows.put(
                group(Space.NODES, guid),
                linkKey(guid, role, symbols.number(role.kind())).guid(other).done(),
                stamp.write(new Encoder(16), symbols).done());
    }

    @Override
    public void removeHalf(Guid guid, Role role, Guid other) {
        rows.remove(
                group(Space.NODES, guid),
                linkKey(guid, role, symbols.find(role.kind())).guid(other).done());
    }

    @Override
    public void commit() {
        rows.commit();
        symbols.commit();
    }

    @Override
    public void rollback() {
        rows.rollback();
        symbols.rollback();
    }

    private static byte[] group(Space space, Guid guid) {
        return space.key(12).fixed(guid.high(), 8).fixed(guid.low() >>> 32, 4).done();
    }

    private static byte[] slot(Guid guid) {
        return Ints.toByteArray((int) guid.low());
    }

    private static Encoder linkKey(Guid guid, Role role, int kind) {
        return new Encoder(SLOT_BYTES + 17).fixed(guid.low(), SLOT_BYTES).number(2L * kind + (role.first() ? 0 : 1));
    }
}
