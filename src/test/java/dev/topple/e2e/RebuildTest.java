package dev.topple.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.fixtures.Hive;
import dev.topple.kafka.JournalHeaders;
import dev.topple.kafka.Offsets;
import dev.topple.kafka.RecordSender;
import dev.topple.model.command.Action;
import dev.topple.model.command.Command;
import dev.topple.model.entity.Source;
import dev.topple.model.hook.HookMessage;
import dev.topple.model.wire.CommandFormat;
import dev.topple.pipeline.Input;
import dev.topple.recovery.Bookmark;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A graph is built again from the journal, by itself when the changelog is lost, and on an operator's command. */
class RebuildTest {
    private final Deployment topple = new Deployment();
    private final Path data = Folders.fresh("data");

    @AfterEach
    void stop() {
        topple.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void rebuildsALostChangelogWithoutEmittingThePastAgain(boolean offsetsAreLostToo) {
        topple.send(topple.hookTopic(), 0, List.of("not json".getBytes(UTF_8)));
        List<Event> before =
                runAndStop(Hive.database("d"), Hive.table("d.t", "a"), Hive.table("d.u"), Hive.dropTable("d.u"));
        topple.deleteTopic(topple.cluster().changelog());
        if (offsetsAreLostToo) {
            topple.admin(
                    admin -> admin.deleteConsumerGroups(List.of(topple.name)).all());
        }

        ToppleProcess instance = topple.start(data);
        instance.awaitOutput("Rebuilt the graph");
        assertThat(topple.settle()).isEqualTo(before);
        topple.send(Hive.dropDatabase("d"));

        assertThat(Event.index(topple.settle())).isEmpty();
        assertThat(topple.records(topple.topics().deadLetters())).hasSize(1);
        instance.awaitHealth("DEGRADED", "is rebuilt from the journal");
        assertThat(topple.cli("verify").status()).isZero();
    }

    @Test
    void rebuildsALargeGraphWhoseChangelogIsDeletedWhileItRunsThoughItIsKilledHalfway() {
        ToppleProcess first = topple.start(data);
        Warehouse.fill(topple, topple.hookTopic(), "d", 60);
        try (DeleteReader reader = new DeleteReader(topple)) {
            reader.settle();
            topple.deleteTopic(topple.cluster().changelog());
            first.awaitOutput("Rebuilding the graph");
            topple.send(Hive.dropDatabase("d"));
            reader.awaitWritten(topple.cluster().changelog(), 1000, () -> {});
            first.close();
            ToppleProcess second = topple.start(data);
            reader.settle();

            assertThat(second.output()).contains("Rebuilt the graph");
            assertThat(reader.count()).isEqualTo(Warehouse.size(60));
        }
        Audit.assertNothingLostOrRepeated(topple);
    }

    @Test
    void refusesALostChangelogIfTheJournalIsNotWholeAndKeepsTheLocalCopy() {
        runAndStop(Hive.database("d"), Hive.database("e"));
        topple.expire(topple.topics().journal(), 1);
        topple.deleteTopic(topple.cluster().changelog());

        assertThat(topple.start(data).awaitRefusal())
                .contains("has lost its records before offset 1", "topple backfill");
        assertThat(LocalGraph.of(topple, data).read()).isNotEmpty();
    }

    @Test
    void refusesAnOperatorsRebuildIfTheJournalIsNotWholeAndGoesOn() {
        Operator operator = new Operator(topple.run(), "");
        topple.send(Hive.database("d"));
        topple.settle();
        topple.expire(topple.topics().journal(), 1);

        assertThat(operator.tries("rebuild", "--yes").err()).startsWith("Cannot rebuild: the journal");
        assertThat(topple.cli("verify").err()).contains("no longer has its first records");
        assertThat(Event.index(topple.settle())).containsExactly("hive_db d@primary");
    }

    @Test
    void trustsTheReplayForEventsThatHaveExpiredIfTheRulesNeverChanged() {
        List<Event> before = runAndStop(Hive.database("d"), Hive.table("d.t"));
        topple.expire(topple.topics().entities(), -1);
        topple.deleteTopic(topple.cluster().changelog());

        List<Event> after = runAndStop(Hive.dropDatabase("d"));

        assertThat(after)
                .allMatch(Event::isDelete)
                .extracting(Event::guid)
                .containsExactlyInAnyOrderElementsOf(Lists.transform(before, Event::guid));
    }

    @Test
    void asksBeforeItRebuildsWithGuidsThatItCannotCheck() {
        runAndStop(Hive.database("d"));
        topple.expire(topple.topics().entities(), -1);
        topple.deleteTopic(topple.cluster().changelog());
        topple.set("limits.cascade", 500);

        assertThat(topple.start(data).awaitRefusal())
                .contains("no longer has its first events", "topple rebuild --allow-inexact");
        assertThat(topple.cli("rebuild", "--allow-inexact", "--yes").status()).isZero();

        assertThat(Event.index(runAndStop())).containsExactly("hive_db d@primary");
    }

    @Test
    void neverDeletesByItselfWhatOtherRulesHadKept() {
        topple.set("patches", "no-shipped");
        List<Event> before = runAndStop(Hive.database("d"), Hive.table("d.t"), Hive.dropDatabase("d"));
        topple.deleteTopic(topple.cluster().changelog());

        assertThat(topple.unset("patches").start(data).awaitRefusal())
                .contains("it would emit deletes", "d.t@primary", "Start with the former rules");

        topple.set("patches", "no-shipped");
        assertThat(runAndStop()).isEqualTo(before);
    }

    @Test
    void verifyShowsWhatRebuildThenCorrectsInOneEstateAndNoOther() {
        topple.estate("other", 1, topple.name + "-other").set("patches", "no-shipped");
        topple.send(topple.name + "-other", 0, topple.encode(List.of(Hive.database("elsewhere"))));
        ToppleProcess first = topple.start(data);
        topple.send(Hive.database("d"), Hive.table("d.t"), Hive.dropDatabase("d"), Hive.database("e"));
        topple.awaitRecords(topple.topics().entities(), 6);
        new Operator(first.awaitReady(), "").runs("republish");
        assertThat(first.stop()).isZero();
        Operator operator = new Operator(topple.unset("patches").start(data).awaitReady(), "");
        int before = topple.settle().size();

        Cli differing = topple.cli("verify");
        assertThat(differing.status()).isEqualTo(1);
        assertThat(differing.out()).hasLineCount(2).contains("default  extra  hive_table  d.t@primary");
        assertThat(operator.runs("rebuild", "--yes", "--estate", "default"))
                .isEqualTo("Done: 0 created, 2 deleted, 0 kept guids, 0 updated.\n");

        List<Event> events = topple.settle();
        assertThat(events.subList(before, events.size()))
                .hasSize(2)
                .allMatch(
                        event -> event.json().at("/topple/delete/rule").asText().equals("rebuild"));
        assertThat(Event.index(events)).containsExactly("hive_db e@primary", "hive_db elsewhere@primary");
        assertThat(topple.cli("verify").status()).isZero();
    }

    @Test
    void keepsTheGuidsThatConsumersHaveAndSoDoesEveryLaterReplay() {
        runAndStop(
                Hive.database("d"),
                Hive.table("d.t", "a"),
                Hive.table("d.u"),
                Hive.dropDatabase("d"),
                Hive.table("d.t", "a"));
        // Without the patches, the journal says that d.t and d.u outlived their database, under their first guids.
        Operator operator =
                new Operator(topple.set("patches", "no-shipped").start(data).awaitReady(), "");
        List<Event> before = topple.settle();

        assertThat(operator.runs("rebuild", "--yes")).contains("2 created, 0 deleted, 3 kept guids");
        operator.runs("delete", "hive_table", "d.t@primary", "--yes");

        List<Event> events = topple.settle();
        assertThat(events.subList(before.size(), events.size()))
                .filteredOn(Event::isDelete)
                .extracting(Event::guid)
                .containsExactlyInAnyOrderElementsOf(
                        Lists.transform(before.subList(before.size() - 3, before.size()), Event::guid));
        assertThat(Event.index(events))
                .containsExactly("hive_storagedesc d.u@primary_storage", "hive_table d.u@primary");
        assertThat(topple.cli("verify").status()).isZero();
    }

    @Test
    void emitsWhatItSkippedWhenTheGroupsOffsetWasMovedAhead() {
        runAndStop(Hive.database("d"));
        passOver(Input.of(new Source(topple.hookTopic(), 1, 0), 0, topple.json(Hive.dropDatabase("d"))));

        assertThat(Event.index(runAndStop())).isEmpty();
    }

    @Test
    void finishesACommandWhoseFirstStepOnlyTheRebuildHasRun() {
        Warehouse.fill(topple, topple.hookTopic(), "d", 60);
        int before = runAndStop().size();
        long now = System.currentTimeMillis();
        byte[] command = CommandFormat.write(Command.of("operator", now, new Action.Republish()));
        passOver(new Input(
                new Source(topple.topics().commands(), 99, 0),
                null,
                0,
                Input.Channel.COMMAND,
                now,
                now,
                null,
                command));

        topple.start(data);

        topple.awaitRecords(topple.topics().entities(), before + 100);
    }

    @Test
    void asksBeforeItGoesOnUnderOtherRulesAndBeforeARecordOfThePastIsSkipped() {
        Warehouse.fill(topple, topple.hookTopic(), "d", 60);
        runAndStop();
        topple.expire(topple.topics().entities(), -1);
        topple.deleteTopic(topple.cluster().changelog());
        ToppleProcess first = topple.start(data);
        first.awaitOutput("Rebuilding the graph");
        // The bookmark says how far the rebuild has come, and the process is killed long before its end.
        try (Admin admin = topple.cluster().admin()) {
            await().atMost(ToppleProcess.PATIENCE)
                    .pollInterval(Duration.ofMillis(10))
                    .until(() -> Bookmark.lastIn(topple.cluster(), new Offsets(topple.cluster(), admin), 0) != null);
        }
        first.close();

        assertThat(topple.cli("skip", topple.hookTopic(), "0", "59").err()).contains("the past that is being rebuilt");
        assertThat(topple.set("limits.cascade", 500).start(data).awaitRefusal()).contains("began under other rules");
    }

    @Test
    void repeatsNoDeleteThoughTheOutputHasGainedPartitions() {
        Warehouse.fill(topple, topple.hookTopic(), "d", 1);
        runAndStop();
        String entities = topple.topics().entities();
        int partitions = topple.admin(
                        admin -> admin.describeTopics(List.of(entities)).allTopicNames())
                .get(entities)
                .partitions()
                .size();
        topple.admin(admin -> admin.createPartitions(Map.of(entities, NewPartitions.increaseTo(partitions + 1)))
                .all());
        runAndStop(Hive.dropDatabase("d"));
        topple.deleteTopic(topple.cluster().changelog());

        topple.start(data).awaitOutput("{created=0, deleted=0, keptGuids=0, updated=0}");
    }

    @Test
    void knowsThatAJournalIsYoungerThanItsGraphThoughNoIdSaysSo() {
        runAndStop(Hive.database("d"));
        for (String topic : List.of(topple.topics().journal(), topple.topics().estates())) {
            topple.deleteTopic(topic);
        }
        topple.createTopic(topple.topics().journal(), Map.of());

        ToppleProcess instance = topple.start(Folders.fresh("data"));

        instance.awaitHealth(topple.topics().journal() + " was deleted and made again");
        assertThat(new Operator(instance.awaitReady(), "")
                        .tries("rebuild", "--yes")
                        .err())
                .contains("was deleted");
        assertThat(Event.index(topple.settle())).containsExactly("hive_db d@primary");
    }

    /** Puts a record into the journal, and moves the group's offset past it. */
    private void passOver(Input unapplied) {
        TopicPartition journal = new TopicPartition(topple.topics().journal(), 0);
        try (Admin admin = topple.cluster().admin();
                RecordSender sender = new RecordSender(topple.cluster())) {
            sender.send(new ProducerRecord<>(
                    journal.topic(), 0, null, null, unapplied.value(), JournalHeaders.of(unapplied, List.of())));
            sender.flush();
            Offsets offsets = new Offsets(topple.cluster(), admin);
            offsets.commit(offsets.ends(List.of(journal)));
        }
    }

    @CanIgnoreReturnValue
    private List<Event> runAndStop(HookMessage... messages) {
        return topple.runAndStop(data, messages);
    }
}
