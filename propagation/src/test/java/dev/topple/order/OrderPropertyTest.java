package dev.topple.order;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.topple.Catalog;
import dev.topple.Warehouse;
import dev.topple.Warehouse.Sent;
import dev.topple.fixtures.Hive;
import dev.topple.fixtures.Trino;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** The promises of docs/guarantees.md on order, on random histories and random interleavings. */
class OrderPropertyTest {
    private static final int STATEMENTS = 30;

    @Property(tries = 200, seed = "1")
    void withHiveOnOneTopicAndTrinoOnAnotherEveryInterleavingEndsAsTimeOrderDoes(@ForAll long seed) {
        Random random = new Random(seed);
        Warehouse warehouse = Warehouse.log(random, STATEMENTS, false);
        Catalog inOrder = play(warehouse.messages(), sent -> "one");

        assertThat(hiveNames(inOrder)).isEqualTo(warehouse.truth());
        assertThat(play(interleave(warehouse.messages(), Sent::topic, random), Sent::topic)
                        .live())
                .isEqualTo(inOrder.live());
    }

    @Property(tries = 200, seed = "2")
    void overSeveralPartitionsNoInterleavingLosesAnEntity(@ForAll long seed) {
        Random random = new Random(seed);
        List<Sent> log = Warehouse.log(random, STATEMENTS, false).messages();
        Map<Sent, String> partitions = Maps.toMap(log, sent -> sent.topic() + random.nextInt(3));

        assertThat(play(interleave(log, partitions::get, random), partitions::get)
                        .live())
                .containsAll(play(log, sent -> "one").live());
    }

    @Property(tries = 200, seed = "3")
    void withRenamesHiveInOnePartitionIsEnoughAndTrinosNextReadPutsAliasesRight(@ForAll long seed) {
        Random random = new Random(seed);
        Warehouse warehouse = Warehouse.log(random, STATEMENTS, true);
        Catalog inOrder = play(warehouse.messages(), sent -> "one");
        Catalog mixed = play(interleave(warehouse.messages(), Sent::topic, random), Sent::topic);
        assertThat(Sets.filter(mixed.live(), name -> !name.startsWith("lake.")))
                .isEqualTo(Sets.filter(inOrder.live(), name -> !name.startsWith("lake.")));

        warehouse.readAll().forEach(sent -> mixed.at(sent.time(), sent.topic(), sent.message()));

        assertThat(Sets.filter(mixed.live(), name -> name.startsWith("lake.")))
                .isEqualTo(warehouse.truth().stream().map(Trino::name).collect(toSet()));
    }

    @Property(tries = 200, seed = "4")
    void inOnePartitionNeitherSkewNorASecondHookCausesAWrongDelete(@ForAll long seed) {
        Random random = new Random(seed);
        Warehouse warehouse = Warehouse.log(random, STATEMENTS, true);
        Catalog skewed = Catalog.shipped();
        for (List<Sent> statement : warehouse.messages().stream()
                .collect(groupingBy(Sent::statement, TreeMap::new, Collectors.toList()))
                .values()) {
            for (int copies = statement.get(0).topic().equals(Warehouse.HIVE) ? 1 + random.nextInt(2) : 1;
                    copies > 0;
                    copies--) {
                long skew = random.nextInt(2000) - 1000L;
                statement.forEach(sent -> skewed.at(sent.time() + skew, "one", sent.message()));
            }
        }

        assertThat(skewed.live())
                .isEqualTo(play(warehouse.messages(), sent -> "one").live());
        assertThat(hiveNames(skewed)).isEqualTo(warehouse.truth());
    }

    private static Set<String> hiveNames(Catalog catalog) {
        return catalog.live().stream()
                .filter(name -> name.endsWith(Hive.NAMESPACE))
                .map(name -> name.replace(Hive.NAMESPACE, ""))
                .collect(toSet());
    }

    private static Catalog play(List<Sent> log, Function<Sent, String> topic) {
        Catalog catalog = Catalog.shipped();
        log.forEach(sent -> catalog.at(sent.time(), topic.apply(sent), sent.message()));
        return catalog;
    }

    /** Each partition keeps its order, and is read in bursts of any length. */
    private static List<Sent> interleave(List<Sent> log, Function<Sent, String> partition, Random random) {
        List<Deque<Sent>> queues = new ArrayList<>(log.stream()
                .collect(groupingBy(partition, TreeMap::new, toCollection(ArrayDeque::new)))
                .values());
        int longest = 1 + random.nextInt(log.size());
        List<Sent> mixed = new ArrayList<>();
        while (!queues.isEmpty()) {
            Deque<Sent> queue = queues.get(random.nextInt(queues.size()));
            for (int burst = 1 + random.nextInt(longest); burst > 0 && !queue.isEmpty(); burst--) {
                mixed.add(queue.poll());
            }
            queues.removeIf(Deque::isEmpty);
        }
        return mixed;
    }
}
