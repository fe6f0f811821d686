package dev.topple.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.topple.fixtures.Hive;
import dev.topple.fixtures.Messages;
import dev.topple.kafka.ClusterException;
import dev.topple.model.wire.HookWriter;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What Topple says of itself while it gets nothing done. */
class HealthTest {
    private final Deployment topple = new Deployment().set("health.stallAfter", "2s");

    @AfterEach
    void stop() {
        topple.close();
    }

    @Test
    void countsEachUnappliedRecordOnceAndIsDegradedWhileNothingCommits() {
        ToppleProcess instance = topple.start(Folders.fresh("data"));
        topple.settle();
        // An open transaction keeps the graph from reading the journal, while intake goes on filling that.
        try (KafkaProducer<byte[], byte[]> blocker = topple.cluster()
                .with("transactional.id", "blocker-" + topple.name)
                .producer()) {
            blocker.initTransactions();
            blocker.beginTransaction();
            ClusterException.await(
                    blocker.send(new ProducerRecord<>(topple.topics().journal(), new byte[1])));
            topple.send(IntStream.range(0, 2500)
                    .mapToObj(i -> Hive.database("d" + i))
                    .toList());

            String line = "Nothing of " + topple.topics().journal() + "-0 has been committed";
            instance.awaitHealth("DEGRADED", line, "a transaction does not finish");
            assertThat(instance.metric("topple_lag_records")).isEqualTo(2500);
            assertThat(instance.metric("topple_stalled_seconds")).isPositive();
            assertThat(new Operator(instance.awaitReady(), "").tries("alerts").out())
                    .contains(line);
            instance.awaitOutput(line);
            blocker.abortTransaction();
        }

        instance.awaitHealth("\"UP\"");
        await().atMost(ToppleProcess.PATIENCE).until(() -> instance.metric("topple_lag_records") == 0);
        assertThat(topple.records(topple.topics().entities())).hasSize(2501);
    }

    @Test
    void aHeldCascadeIsAnAlertUntilItIsDealtWith() {
        ToppleProcess instance = topple.set("limits.cascade", 2).start(Folders.fresh("data"));
        topple.send(Hive.table("d.t", "a"), Hive.dropTable("d.t"));
        topple.settle();
        Operator operator = new Operator(instance.awaitReady(), "");

        Cli alerts = operator.tries("alerts");
        assertThat(alerts.status()).isEqualTo(1);
        assertThat(alerts.out()).contains("Holding the delete of hive_table d.t@primary", "topple held release");
        assertThat(instance.metric("topple_alerts")).isEqualTo(1);

        operator.runs("held", "discard", operator.json("held").at("/items/0/id").asText());
        assertThat(operator.tries("alerts").err()).contains("There are none");
    }

    @Test
    void logsAndCountsAReplacedTimeAndADeleteThatSparesItsRoot() {
        ToppleProcess instance = topple.start(Folders.fresh("data"));
        long time = topple.tick();
        topple.send(
                topple.hookTopic(),
                0,
                List.of(
                        Messages.json(Hive.database("d"), time),
                        Messages.json(Hive.database("e"), 10 * time),
                        HookWriter.write(Messages.notification(Hive.dropDatabase("d"), time - 1, true))));
        topple.settle();

        assertThat(instance.metric("topple_replaced_times_total")).isEqualTo(1);
        assertThat(instance.metric("topple_spared_roots_total")).isEqualTo(1);
        assertThat(instance.output())
                .contains(topple.hookTopic() + "-0@1 lies in the future", "left hive_db d@primary alone");
    }
}
