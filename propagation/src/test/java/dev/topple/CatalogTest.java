package dev.topple;

import static org.assertj.core.api.Assertions.assertThat;

import dev.topple.fixtures.Hive;
import dev.topple.graph.Body;
import dev.topple.graph.Link;
import dev.topple.graph.NameEntry;
import dev.topple.graph.Node;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Other tests show that a refusal leaves no trace by comparing what the catalog says is stored, so that must be all of it. */
class CatalogTest {
    private final Catalog catalog = Catalog.shipped().send(Hive.table("d.t", "a"));

    @Test
    void whatIsStoredIncludesBodiesLinksAndNames() {
        Node table = catalog.node("d.t@primary");
        Link link = catalog.state.graph().links(table.guid()).next();

        for (Runnable change : List.<Runnable>of(
                () -> catalog.state.graph().putBody(table.guid(), Body.EMPTY),
                () -> catalog.state.graph().removeHalf(table.guid(), link.role(), link.other()),
                () -> catalog.state.names().put("hive_table", "e.new@primary", NameEntry.UNKNOWN))) {
            List<Object> before = catalog.stored();
            change.run();
            catalog.state.commit();
            assertThat(catalog.stored()).isNotEqualTo(before);
        }
    }
}
