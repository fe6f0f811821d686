package dev.topple.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.topple.broker.EmbeddedBroker;
import dev.topple.fixtures.Hive;
import dev.topple.kafka.RecordSender;
import dev.topple.kafka.TopicSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Topple knows which topics its state belongs to, and notices one that is lost, made again or made unsafely. */
class TopicIdentityTest {
    private final Deployment topple = new Deployment();
    private final Path data = Folders.fresh("data");

    @AfterEach
    void stop() {
        topple.close();
    }

    @ParameterizedTest(name = "of release 0.1.0: {0}")
    @ValueSource(booleans = {false, true})
    void neverMixesInTheGraphOfAnotherClustersDataFolder(boolean withoutIds) throws IOException {
        topple.runAndStop(data, Hive.database("d"), Hive.table("d.first"));
        if (withoutIds) {
            Files.delete(data.resolve("state/" + topple.name + "/topics.properties"));
        }
        try (EmbeddedBroker second = EmbeddedBroker.start(Folders.fresh("kafka"), 0)) {
            try (Deployment elsewhere = new Deployment(second.address(), topple.name)) {
                elsewhere.estate("default", 1, elsewhere.hookTopic());
                assertThat(elsewhere.start(data).awaitRefusal())
                        .contains("its graph is not from the topics at " + second.address(), "--data-dir");
                assertThat(elsewhere.topicId(elsewhere.topics().journal())).isNull();
                assertThat(LocalGraph.of(topple, data).read()).isNotEmpty();

                elsewhere.runAndStop(Folders.fresh("data"), Hive.database("d"), Hive.table("d.second"));
                if (withoutIds) {
                    assertThat(elsewhere.runAndStop(data, Hive.dropDatabase("d")))
                            .filteredOn(Event::isDelete)
                            .extracting(Event::entity)
                            .containsExactly(
                                    "hive_storagedesc d.second@primary_storage",
                                    "hive_table d.second@primary",
                                    "hive_db d@primary");
                } else {
                    assertThat(elsewhere.start(data).awaitRefusal()).contains("its graph is not from the topics at");
                }
            }
        }
    }

    @Test
    void readsAHookTopicThatIsMadeAgainFromItsStartThoughAnOldTimestampWasAhead() {
        ToppleProcess instance = topple.start(data);
        try (RecordSender sender = new RecordSender(topple.cluster())) {
            sender.send(new ProducerRecord<>(
                    topple.hookTopic(),
                    0,
                    System.currentTimeMillis() + 1_800_000,
                    null,
                    topple.json(Hive.database("old"))));
        }
        topple.settle();

        topple.deleteTopic(topple.hookTopic());
        instance.awaitHealth("Waiting for the hook topic " + topple.hookTopic());
        topple.createTopic(topple.hookTopic(), Map.of());
        topple.send(Hive.dropDatabase("old"), Hive.database("new"));

        assertThat(Event.index(topple.settle())).containsExactly("hive_db new@primary");
        instance.awaitHealth("DEGRADED", topple.hookTopic() + " was deleted and made again", "--prune");
        assertThat(instance.stop()).isZero();
        ToppleProcess next = topple.start(data);
        assertThat(next.health()).contains("was deleted and made again");
        new Operator(next.awaitReady(), "").runs("alerts", "clear");
        next.awaitHealth("\"UP\"");
    }

    @Test
    void twoInstancesGoOnWithALastingAlertAfterTheJournalOrAnOutputIsDeleted() {
        Fleet fleet = new Fleet(topple);
        fleet.add();
        fleet.add();
        fleet.awaitAll();
        topple.send(Hive.database("d"), Hive.table("d.t"));
        topple.settle();
        Operator operator = new Operator(fleet.process(fleet.owner(0)).awaitReady(), "");

        topple.deleteTopic(topple.topics().deletes());
        awaitAlert(
                operator,
                topple.topics().deletes() + " was deleted and made again, so consumers may have missed events");
        topple.deleteTopic(topple.topics().journal());
        awaitAlert(operator, topple.topics().journal() + " was deleted and made again");
        topple.send(Hive.dropDatabase("d"));

        assertThat(Event.index(topple.settle())).isEmpty();
        assertThat(topple.records(topple.topics().deletes())).hasSize(3);
    }

    @Test
    void putsRightTheTopicsThatABrokerMadeWithItsOwnRetention() {
        topple.set("topics.documents", "on");
        TopicSettings topics = topple.topics();
        Stream.of(topics.journal(), topics.estates(), topics.documents(), topics.entities())
                .forEach(topic -> topple.createTopic(topic, Map.of()));

        ToppleProcess instance = topple.start(data);

        instance.awaitHealth(
                "DEGRADED",
                topics.journal() + " could lose records: its retention.ms is 604800000, and should be -1",
                topics.estates() + " could lose records",
                topics.documents() + " could lose records: its cleanup.policy is delete",
                topics.entities() + " may lose records: its retention.ms is 604800000, and should be 2592000000");
        assertThat(topple.topicSetting(topics.journal(), "retention.ms")).isEqualTo("-1");
        assertThat(topple.topicSetting(topics.documents(), "cleanup.policy")).isEqualTo("compact");
        assertThat(Stream.of(topics.documents(), topple.cluster().changelog())
                        .map(topic -> topple.topicSetting(topic, "delete.retention.ms")))
                .containsOnly("2592000000");
    }

    @Test
    void aCopiedDataFolderBecomesAnInstanceOfItsOwn() throws IOException {
        topple.runAndStop(data, Hive.database("d"));
        Path copy = Folders.fresh("data");
        PathUtils.copyDirectory(data, copy);
        Fleet fleet = new Fleet(topple);
        fleet.start(data);
        fleet.awaitAll();

        fleet.start(copy);
        fleet.process(data).awaitOutput("as it does when a data folder has been copied");
        topple.send(Hive.dropDatabase("d"));

        assertThat(Event.index(topple.settle())).isEmpty();
        await().atMost(ToppleProcess.PATIENCE)
                .failFast(topple::checkAlive)
                .until(() -> fleet.members().size() == 4);
        Audit.assertNothingLostOrRepeated(topple);
    }

    private void awaitAlert(Operator operator, String text) {
        await().atMost(ToppleProcess.PATIENCE)
                .failFast(topple::checkAlive)
                .until(() -> operator.tries("alerts").out().contains(text));
    }
}
