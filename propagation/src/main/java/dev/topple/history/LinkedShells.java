package dev.topple.history;

import com.google.common.collect.Streams;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.graph.GraphState;
import dev.topple.graph.GraphStore;
import dev.topple.graph.Link;
import dev.topple.graph.Node;
import dev.topple.model.entity.Guid;
import dev.topple.storage.Decoder;
import dev.topple.storage.Encoder;
import dev.topple.storage.Rows;
import dev.topple.storage.Space;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;

/**
 * The shells that soft-deleted entities link to. Only the deleted entity holds such a link, so the shell looks unused,
 * but a restore needs it.
 *
 * <pre>
 * LINKED_SHELLS    shell's guid | deleted entity's guid    nothing
 * LINKED_SHELLS    one zero byte                           the last guid that {@link #catchUp} has read, or nothing once it is done
 * </pre>
 */
public final class LinkedShells {
    private static final byte[] PROGRESS = {0};

    /** Keeps one step of catching up well within a transaction's time. */
    private static final int ENTITIES_PER_STEP = 100_000;

    private final Rows rows;
    private final GraphStore graph;
    private final byte[] group = Space.LINKED_SHELLS.group();

    public LinkedShells(GraphState state) {
        rows = state.rows();
        graph = state.graph();
    }

    /**
     * Release 0.1.0 kept no such rows, so they are made once from the graph, a step with each call.
     *
     * @return true once all are there. Until then, a shell that is not listed may still be needed.
     */
    @CanIgnoreReturnValue
    public boolean catchUp() {
        return catchUp(ENTITIES_PER_STEP);
    }

    boolean catchUp(int entities) {
        byte[] progress = rows.get(group, PROGRESS);
        if (progress != null && progress.length == 0) {
            return true;
        }
        Iterator<Node> nodes = graph.nodes(progress == null ? null : new Decoder(progress).guid());
        for (int read = 1; nodes.hasNext(); read++) {
            Node node = nodes.next();
            if (node.deleted()) {
                addShellsOf(node.guid());
            }
            if (read == entities) {
                rows.put(group, PROGRESS, new Encoder(16).guid(node.guid()).done());
                return false;
            }
        }
        rows.put(group, PROGRESS, Rows.ALL);
        return true;
    }

    /** A shell that is deleted itself counts too, since it may be restored first. */
    private void addShellsOf(Guid deleted) {
        graph.links(deleted).forEachRemaining(link -> {
            Node far = graph.node(link.other());
            if (far != null && far.shell()) {
                rows.put(group, key(far.guid(), deleted), Rows.ALL);
            }
        });
    }

    /** The links that deleted entities keep to a shell, as the shell would hold them. */
    public List<Link> linksTo(Guid shell) {
        return Streams.stream(rows.scan(group, new Encoder(16).guid(shell).done()))
                .map(row -> new Decoder(Arrays.copyOfRange(row.key(), 16, 32)).guid())
                .flatMap(deleted -> Streams.stream(graph.links(deleted))
                        .filter(link -> link.other().equals(shell))
                        .map(link -> new Link(link.role().opposite(), deleted, link.stamp())))
                .toList();
    }

    /** As {@link GraphStore#absorb}, and the links that wait for a restore move to the entity too. */
    public void absorb(Guid shell, Node entity) {
        for (Link link : linksTo(shell)) {
            graph.removeHalf(link.other(), link.role().opposite(), shell);
            graph.putHalf(link.other(), link.role().opposite(), entity.guid(), link.stamp());
            remove(shell, link.other());
            add(entity, link.other());
        }
        graph.absorb(shell, entity.guid());
    }

    /** Notes that a deleted entity keeps a link to {@code far}, if that is a live shell. */
    public void add(Node far, Guid deleted) {
        if (far.shell() && !far.deleted()) {
            rows.put(group, key(far.guid(), deleted), Rows.ALL);
        }
    }

    /** The deleted entity has been restored or purged. */
    public void remove(Guid far, Guid deleted) {
        rows.remove(group, key(far, deleted));
    }

    public boolean contains(Guid shell) {
        return rows.scan(group, new Encoder(16).guid(shell).done()).hasNext();
    }

    private static byte[] key(Guid shell, Guid deleted) {
        return new Encoder(32).guid(shell).guid(deleted).done();
    }
}
