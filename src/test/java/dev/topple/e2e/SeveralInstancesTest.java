package dev.topple.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import dev.topple.fixtures.Hive;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SeveralInstancesTest {
    private static final int TABLES = 20;

    private final Deployment topple = new Deployment(Kafka.address());
    private final Fleet fleet = new Fleet(topple);

    @AfterEach
    void stop() {
        topple.close();
    }

    @Test
    void spreadsEstatesOverInstancesAndTakesOverFromOneThatDiesInACascade() {
        List<String> estates = List.of("a", "b", "c");
        estates.forEach(estate -> topple.estate(estate, 2, topic(estate)));
        estates.forEach(estate -> fleet.add());
        fleet.awaitAll();
        fleet.awaitTasks(tasks -> tasks.values().stream()
                .allMatch(own -> own.stream()
                                .filter(partition ->
                                        partition.topic().equals(topple.topics().journal()))
                                .count()
                        == 1));

        try (DeleteReader reader = new DeleteReader(topple)) {
            for (String estate : estates) {
                Warehouse.fill(topple, topic(estate), "d", estate.equals("a") ? TABLES : 1);
                topple.send(topic(estate), 1, topple.encode(List.of(Hive.table("d.small", "a"))));
            }
            reader.settle();

            Path owner = fleet.owner(0);
            reader.awaitWritten(topple.topics().deletes(), 1, () -> drop("a"));
            fleet.kill(owner);
            Stopwatch watch = Stopwatch.createStarted();
            boolean open = reader.seesOpenTransaction();
            reader.settle();
            System.out.printf("Failover took %s at the reader; deletes were uncommitted: %s%n", watch, open);

            fleet.add();
            drop("b");
            fleet.awaitAll();
            drop("c");
            reader.settle();
            assertThat(reader.count()).isEqualTo(Warehouse.size(TABLES) + 2 * Warehouse.size(1) + 3 * 3);
        }
        Audit.assertNothingLostOrRepeated(topple);
    }

    @Test
    void takesOnNewPartitionsAndEstatesAndRefusesChangesThatWouldStrandEntities() {
        topple.estate("a", 1, topic("a")).set("kafka.session.timeout.ms", 6000).set("kafka.metadata.max.age.ms", 500);
        Path data = fleet.add();
        fleet.awaitAll();
        try (DeleteReader reader = new DeleteReader(topple)) {
            Warehouse.fill(topple, topic("a"), "d", 1);
            topple.admin(admin -> admin.createPartitions(Map.of(topic("a"), NewPartitions.increaseTo(3)))
                    .all());
            reader.settle();

            topple.estate("b", 1, topic("b"));
            assertRefused("its running instances have other estates. Stop them all");
            topple.set("estates.a", "").set("estates.b", topic("a"));
            assertRefused("Cannot move the topic " + topic("a") + " to the estate 'b'");
            reader.settle(List.of(new TopicPartition(topic("a"), 2)));

            fleet.stopAll();
            assertThat(fleet.members()).isEmpty();
            topple.set("estates.a", topic("a")).set("estates.b", topic("b"));
            fleet.start(data);
            Warehouse.fill(topple, topic("b"), "d", 2);
            drop("a");
            reader.settle();
            assertThat(reader.count()).isEqualTo(Warehouse.size(1));
        }
        Audit.assertNothingLostOrRepeated(topple);

        topple.unset("estates.b");
        assertRefused("Cannot drop the estate 'b'");
    }

    private void assertRefused(String reason) {
        ToppleProcess refused = topple.start(Folders.fresh("data"));
        assertThat(refused.awaitExit()).isOne();
        assertThat(refused.output()).contains(reason).hasLineCount(1);
    }

    private void drop(String estate) {
        topple.send(topic(estate), 0, topple.encode(List.of(Hive.dropDatabase("d"))));
    }

    private String topic(String estate) {
        return topple.name + "-" + estate;
    }
}
