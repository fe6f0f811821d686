package dev.topple.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Lists;
import dev.topple.fixtures.Hive;
import dev.topple.model.command.Action;
import dev.topple.model.entity.Guid;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ExpiryTest {
    private final Deployment topple = new Deployment(Kafka.address());
    private final Path data = Folders.fresh("data");

    @AfterEach
    void stop() {
        topple.close();
    }

    @Test
    void namesWhatExpiredWhileItWasDownAndAppliesNothingTwiceWhenItsOffsetsAreGone() {
        topple.estate("default", 3, topple.hookTopic());
        send(0, "gone", "first");
        expire(0, 1);
        send(1, "x");
        topple.send(topple.hookTopic(), 1, topple.encode(List.of(Hive.dropDatabase("x"))));
        ToppleProcess instance = topple.start(data);
        String url = instance.awaitReady();
        topple.awaitRecords(topple.topics().deletes(), 1);
        assertThat(Event.index(topple.settle())).containsExactly("hive_db first@primary");
        assertThat(Http.get(url + "/health/ready").body()).contains("\"UP\"");
        assertThat(instance.stop()).isZero();

        // The first partition has a committed offset. Nothing has ever been read from the last.
        send(0, "lost1", "lost2", "second");
        expire(0, 5);
        send(2, "lost3");
        expire(2, 1);
        instance = topple.start(data);
        assertAlerts(
                instance,
                3,
                "Offsets 3 to 4 of " + topple.hookTopic() + "-0",
                "Offsets 0 to 0 of " + topple.hookTopic() + "-2");
        List<Event> before = topple.settle();
        assertThat(instance.stop()).isZero();

        topple.admin(admin -> admin.deleteConsumerGroups(List.of(topple.name)).all());
        send(0, "lost4", "third");
        expire(0, 8);
        instance = topple.start(data);
        assertAlerts(instance, 4, "Offsets 3 to 4 of", "Offsets 7 to 7 of");
        topple.command(new Action.ClearAlerts());
        await().atMost(ToppleProcess.PATIENCE)
                .until(
                        instance::awaitReady,
                        ready -> Http.get(ready + "/health/ready").body().contains("\"UP\""));
        List<Event> after = topple.settle();

        assertThat(after).startsWith(before.toArray(Event[]::new)).hasSize(before.size() + 1);
        assertThat(Event.index(after))
                .containsExactly("hive_db first@primary", "hive_db second@primary", "hive_db third@primary");
        assertThat(instance.metric("topple_repeated_records_total")).isPositive();
    }

    @Test
    void purgesOldSoftDeletesSoThatTheyCannotBeRestored() {
        topple.estate("default", 1, topple.hookTopic()).set("purgeAfter", "1s");
        String url = topple.run();
        topple.send(Hive.database("d"), Hive.dropDatabase("d"));

        await().atMost(ToppleProcess.PATIENCE)
                .until(() -> Http.get(url + "/metrics").body().contains("type=\"purge-before\""));
        Event delete = Event.of(
                topple.awaitRecords(topple.topics().deletes(), 1).get(0).value());
        topple.command(new Action.Restore(
                Guid.parse(delete.json().at("/topple/delete/cascadeId").asText())));

        await().atMost(ToppleProcess.PATIENCE)
                .until(() -> Http.get(url + "/metrics").body().contains("type=\"restore\""));
        assertThat(Event.index(topple.settle())).isEmpty();
    }

    private void assertAlerts(ToppleProcess instance, long records, String... ranges) {
        await().atMost(ToppleProcess.PATIENCE).until(() -> instance.metric("topple_lost_records") >= records);
        assertThat(instance.metric("topple_lost_records")).isEqualTo(records);
        assertThat(Http.get(instance.awaitReady() + "/health/ready").body())
                .contains("DEGRADED", "--prune")
                .contains(ranges);
        assertThat(instance.output()).contains(ranges);
    }

    private void send(int partition, String... databases) {
        topple.send(topple.hookTopic(), partition, topple.encode(Lists.transform(List.of(databases), Hive::database)));
    }

    private void expire(int partition, long before) {
        topple.admin(admin -> admin.deleteRecords(
                        Map.of(new TopicPartition(topple.hookTopic(), partition), RecordsToDelete.beforeOffset(before)))
                .all());
    }
}
