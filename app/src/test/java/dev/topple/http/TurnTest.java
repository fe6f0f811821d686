package dev.topple.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.topple.api.Hop;
import dev.topple.api.Tree;
import dev.topple.api.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TurnTest {
    private final ReadBudget budget = new ReadBudget(64 << 20);

    @Test
    void aReadThatOutgrowsItsRoomStartsAgainWithAQuarterOfTheHeap() {
        List<Long> rooms = new ArrayList<>();
        try (Turn turn = new Turn(budget)) {
            turn.run(() -> {
                rooms.add(turn.room() >> 20);
                turn.keep(3 << 20);
                turn.need(3 << 20);
            });
        }

        assertThat(rooms).containsExactly(4L, 16L);
    }

    @Test
    void refusesATreeThatPassesAQuarterOfTheHeapAndThenBuildsTheNext() {
        assertThatThrownBy(() -> build(20_000)).hasMessageContaining("more than the 16 MiB that a read may use");

        assertThat(build(10_000).size()).isEqualTo(10_000);
    }

    @Test
    void aLargeReadTakesTheRoomOfTheLastLargeTreeAndLeavesSmallOnes() {
        budget.trees.put(List.of("small"), build(10));
        budget.trees.put(List.of("large"), build(10_000));
        assertThat(budget.trees.get(List.of("large"))).isNotNull();

        build(10_000);

        assertThat(budget.trees.get(List.of("large"))).isNull();
        assertThat(budget.trees.get(List.of("small"))).isNotNull();
    }

    @Test
    void refusesAWindowThatIsTooLargeForTheHeap() {
        Trees trees = new Trees(budget.trees, new Turn(budget));

        assertThatThrownBy(() -> trees.show(build(1000), new Window(null, null, 0, 1000, 1, true)))
                .hasMessageContaining("Ask for fewer with 'limit'");
    }

    @Test
    void aFullLaneRefusesAtOnce() {
        Lane lane = new Lane("plans", 1, 0);
        lane.enter();
        assertThatThrownBy(lane::enter).hasMessageContaining("too many plans are in progress");

        lane.leave();
        lane.enter();
    }

    /** Each entity takes about a kilobyte. */
    private Tree build(int size) {
        List<Tree> built = new ArrayList<>();
        try (Turn turn = new Turn(budget)) {
            turn.run(() -> built.add(new Trees(budget.trees, turn)
                    .build(IntStream.range(0, size)
                            .mapToObj(i -> new Hop("g" + i, "box", "x".repeat(1000), "root", null, null))
                            .iterator())));
        }
        return built.get(0);
    }
}
