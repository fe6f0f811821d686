package dev.topple.graph;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Sets;
import dev.topple.model.entity.Guid;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class NameIndexTest {
    private static final ImmutableList<String> TYPES = ImmutableList.of("hive_table", "trino_table");
    private static final ImmutableList<String> PIECES =
            ImmutableList.of("a", "b", ".", "@", "\0", "é", "x".repeat(199), "y".repeat(15_998));

    @Property(tries = 30, seed = "3")
    void findsExactlyTheNamesWithAPrefixWhateverTheyHold(@ForAll long seed) {
        Random random = new Random(seed);
        GraphState state = GraphState.inMemory();
        Map<List<String>, Node> nodes = new HashMap<>();
        for (int i = 0; i < 300; i++) {
            Node node = new Node(
                    new Guid(i, i),
                    TYPES.get(random.nextInt(2)),
                    name(random, 7),
                    false,
                    false,
                    new Stamp(1, "o", 1),
                    0);
            state.graph().putNode(node);
            state.names().put(node.typeName(), node.name(), NameEntry.UNKNOWN.heldBy(node.guid()));
            nodes.put(List.of(node.typeName(), node.name()), node);
            if (random.nextInt(100) == 0) {
                state.commit();
            }
        }
        nodes.values()
                .forEach(node ->
                        assertThat(state.live(node.typeName(), node.name())).isEqualTo(node));
        for (int i = 0; i < 20; i++) {
            String prefix = name(random, 4);
            assertThat(Sets.newHashSet(state.named(TYPES, prefix)))
                    .isEqualTo(nodes.values().stream()
                            .filter(node -> node.name().startsWith(prefix))
                            .collect(toSet()));
        }
    }

    private static String name(Random random, int maxPieces) {
        return Stream.generate(() -> PIECES.get(random.nextInt(PIECES.size())))
                .limit(random.nextInt(maxPieces))
                .collect(joining());
    }
}
