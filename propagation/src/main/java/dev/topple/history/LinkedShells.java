package dev.topple.history;

import dev.topple.graph.GraphState;
import dev.topple.graph.Node;
import dev.topple.model.entity.Guid;
import dev.topple.storage.Encoder;
import dev.topple.storage.Rows;
import dev.topple.storage.Space;

/**
 * The shells that soft-deleted entities link to. Only the deleted entity holds such a link, so the shell looks unused,
 * but a restore needs it.
 *
 * <pre>LINKED_SHELLS    shell's guid | deleted entity's guid    nothing</pre>
 */
public final class LinkedShells {
    private final Rows rows;
    private final byte[] group = Space.LINKED_SHELLS.group();

    public LinkedShells(GraphState state) {
        rows = state.rows();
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
