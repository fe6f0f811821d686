package dev.topple.history;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterators;
import dev.topple.Catalog;
import dev.topple.fixtures.Hive;
import dev.topple.storage.Rows;
import dev.topple.storage.Space;
import java.util.List;
import org.junit.jupiter.api.Test;

class LinkedShellsTest {
    @Test
    void catchingUpGoesOnWhereItsLastStepEnded() {
        Catalog catalog = Catalog.shipped()
                .send(Hive.table("d.t"), Hive.process("p", List.of("d.unseen"), List.of("d.t")), Hive.dropTable("d.t"));
        catalog.state.rows().removeAll(Space.LINKED_SHELLS.group(), Rows.ALL);
        LinkedShells shells = new LinkedShells(catalog.state);

        for (int left = Iterators.size(catalog.state.graph().nodes(null)); left > 0; left--) {
            assertThat(shells.catchUp(1)).isFalse();
        }

        assertThat(shells.catchUp(1)).isTrue();
        assertThat(shells.contains(catalog.node("d.unseen@primary").guid())).isTrue();
    }
}
