package dev.topple.engine;

import dev.topple.graph.Node;
import dev.topple.graph.Tombstone;
import dev.topple.model.entity.DeleteMode;
import dev.topple.model.entity.Guid;
import dev.topple.order.Moment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a delete starts, and on what terms.
 *
 * @param replacedBy set if the root is the twin of this renamed entity
 */
record DeleteRequest(
        List<Node> roots,
        boolean cascade,
        DeleteMode mode,
        Moment moment,
        @Nullable Guid replacedBy) {
    DeleteRequest from(List<Node> nodes) {
        return new DeleteRequest(nodes, cascade, mode, moment, replacedBy);
    }

    Tombstone tombstone() {
        return Tombstone.ofDelete(moment.stamp(), mode, cascade);
    }
}
