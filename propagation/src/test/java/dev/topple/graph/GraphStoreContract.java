package dev.topple.graph;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Streams;
import dev.topple.Catalog;
import dev.topple.Warehouse;
import dev.topple.engine.EngineSettings;
import dev.topple.model.entity.Guid;
import dev.topple.model.type.Role;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every graph store must do. */
public abstract class GraphStoreContract {
    private static final Role COLUMNS = new Role("columns", true);
    private static final Role ALIASES = new Role("aliases", true);
    private static final Stamp EARLY = new Stamp(5, "hive-0", 1);
    private static final Stamp LATE = new Stamp(9, "trino-0", 2);

    private GraphState state;
    private GraphStore store;

    protected abstract GraphState newState();

    @BeforeEach
    void open() {
        state = newState();
        store = state.graph();
    }

    @Test
    void keepsNodesAndBodiesAsTheyWerePut() {
        Node node = add(1);
        Body body = new Body(
                Map.of(
                        "name",
                        "名前",
                        "size",
                        -3L,
                        "ratio",
                        new BigDecimal("1.50"),
                        "status",
                        true,
                        "nested",
                        Map.of("list", Arrays.asList("a", null))),
                Map.of("labels", List.of("pii")),
                "etl",
                5,
                "ops",
                9);
        assertThat(store.body(node.guid())).isEqualTo(Body.EMPTY);
        store.putBody(node.guid(), body);
        store.putNode(node.softDeleted());

        assertThat(store.node(node.guid())).isEqualTo(node.softDeleted());
        assertThat(store.body(node.guid())).isEqualTo(body);
        assertThat(store.node(guid(2))).isNull();
    }

    @Test
    void listsNodesAndLinksInGuidOrder() {
        Node hub = add(0);
        List<Guid> guids = IntStream.range(1, 1000)
                .mapToObj(i -> add(i * 7919 % 1000).guid())
                .toList();
        guids.forEach(guid -> store.connect(hub.guid(), COLUMNS, guid, EARLY));
        List<Guid> sorted = guids.stream().sorted().toList();

        assertThat(Streams.stream(store.links(hub.guid(), COLUMNS)).map(Link::other))
                .isEqualTo(sorted);
        assertThat(Streams.stream(store.nodes(sorted.get(499))).map(Node::guid)).isEqualTo(sorted.subList(500, 999));
    }

    @Test
    void keepsRolesAndHalvesApart() {
        Guid one = add(1).guid();
        Guid two = add(2).guid();
        store.connect(one, COLUMNS, two, EARLY);
        store.connect(one, ALIASES, two, LATE);
        store.removeHalf(one, COLUMNS, two);

        assertThat(store.links(one)).toIterable().containsExactly(new Link(ALIASES, two, LATE));
        assertThat(store.links(two))
                .toIterable()
                .containsExactlyInAnyOrder(
                        new Link(COLUMNS.opposite(), one, EARLY), new Link(ALIASES.opposite(), one, LATE));
        assertThat(store.link(one, COLUMNS, two)).isNull();
        assertThat(store.link(two, COLUMNS.opposite(), one)).isEqualTo(EARLY);
        assertThat(store.links(one, new Role("unknown", true))).isExhausted();
    }

    @Test
    void linksAnEntityToItself() {
        Guid one = add(1).guid();
        store.connect(one, COLUMNS, one, EARLY);

        assertThat(store.links(one))
                .toIterable()
                .containsExactlyInAnyOrder(new Link(COLUMNS, one, EARLY), new Link(COLUMNS.opposite(), one, EARLY));
    }

    @Test
    void letsLinksBeCutWhileTheyAreListed() {
        Guid hub = add(0).guid();
        IntStream.range(1, 1000).forEach(i -> store.connect(hub, COLUMNS, add(i).guid(), EARLY));

        store.links(hub).forEachRemaining(link -> store.disconnect(hub, link.role(), link.other()));

        assertThat(store.links(hub)).isExhausted();
    }

    @Test
    void undoesAllSinceTheLastCommit() {
        Node one = add(1);
        Node two = add(2);
        Body body = new Body(Map.of("name", "one"), Map.of(), "etl", 1, "etl", 1);
        store.putBody(one.guid(), body);
        store.connect(one.guid(), COLUMNS, two.guid(), EARLY);
        state.commit();

        store.connect(add(3).guid(), ALIASES, two.guid(), LATE);
        store.putNode(two.changed("renamed", false, LATE));
        store.removeHalf(one.guid(), COLUMNS, two.guid());
        store.remove(one.guid());
        state.rollback();

        assertThat(store.nodes(null)).toIterable().containsExactly(one, two);
        assertThat(store.body(one.guid())).isEqualTo(body);
        assertThat(store.links(two.guid()))
                .toIterable()
                .containsExactly(new Link(COLUMNS.opposite(), one.guid(), EARLY));
    }

    @Test
    void givesTheEngineTheSameEventsAsAnyOtherStore() {
        for (long seed = 0; seed < 10; seed++) {
            Catalog here = new Catalog(Catalog.shippedRules(), EngineSettings.DEFAULT, newState());
            Catalog reference = Catalog.shipped();
            for (Warehouse.Sent sent : Warehouse.log(new Random(seed), 40, true).messages()) {
                here.at(sent.time(), sent.topic(), sent.message());
                reference.at(sent.time(), sent.topic(), sent.message());
            }
            assertThat(here.allEvents).isNotEmpty().isEqualTo(reference.allEvents);
        }
    }

    private Node add(int number) {
        Node node = new Node(guid(number), "hive_table", "t" + number, false, false, EARLY, 0);
        store.putNode(node);
        return node;
    }

    /** Some share their first twelve bytes, and some have the top bit set. */
    private static Guid guid(int number) {
        return new Guid((long) (number / 10) << 57, number);
    }
}
