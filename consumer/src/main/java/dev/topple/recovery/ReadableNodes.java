package dev.topple.recovery;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Streams;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import dev.topple.graph.GraphState;
import dev.topple.graph.Node;
import dev.topple.model.entity.Guid;
import dev.topple.storage.DamagedStateException;
import dev.topple.storage.Decoder;
import dev.topple.storage.Space;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** The entities of a graph that may be damaged. It passes over the pages that cannot be read. */
final class ReadableNodes extends AbstractIterator<Node> {
    private final GraphState state;
    private @Nullable Iterator<Node> nodes;
    private @Nullable Guid last;

    ReadableNodes(GraphState state) {
        this.state = state;
    }

    @Override
    protected @Nullable Node computeNext() {
        while (true) {
            try {
                nodes = nodes != null ? nodes : state.graph().nodes(last);
                if (!nodes.hasNext()) {
                    return endOfData();
                }
                Node node = nodes.next();
                last = node.guid();
                return node;
            } catch (DamagedStateException e) {
                nodes = null;
                last = endOfNextGroup();
                if (last == null) {
                    return endOfData();
                }
            }
        }
    }

    /** The highest guid of the first group that may have further entities. A group's key has a guid's first twelve bytes. */
    private @Nullable Guid endOfNextGroup() {
        byte[] space = Space.NODES.group();
        byte[] from = last == null
                ? space
                : Space.NODES
                        .key(12)
                        .fixed(last.high(), 8)
                        .fixed(last.low() >>> 32, 4)
                        .done();
        return Streams.stream(state.rows().groups(space, from))
                .map(group -> new Decoder(Bytes.concat(group, Ints.toByteArray(-1)), 1).guid())
                .filter(end -> !end.equals(last))
                .findFirst()
                .orElse(null);
    }
}
