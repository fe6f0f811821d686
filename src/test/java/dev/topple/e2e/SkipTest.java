package dev.topple.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.topple.fixtures.Hive;
import dev.topple.fixtures.Messages;
import dev.topple.kafka.ClusterException;
import dev.topple.kafka.JournalHeaders;
import dev.topple.rules.DeleteProcessor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.tools.ToolProvider;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** No record stops an estate for good, not even one whose failure cannot be caught. */
class SkipTest {
    private final Deployment topple = new Deployment();
    private final Path data = Folders.fresh("data");

    @AfterEach
    void stop() {
        topple.close();
    }

    @Test
    void namesARecordThatIsTooLargeToFetchAndSkipsItInTheServiceAndInEveryReplay() {
        topple.runAndStop(data, Hive.database("d"));
        topple.send(Hive.database("before"));
        int size = 300 << 20;
        try (KafkaProducer<byte[], byte[]> producer = topple.cluster()
                .with("compression.type", "zstd")
                .with("max.request.size", 2 * size)
                .with("buffer.memory", 2 * size)
                .producer()) {
            ClusterException.await(producer.send(new ProducerRecord<>(topple.hookTopic(), new byte[size])));
        }
        topple.send(Hive.database("after"));

        assertThat(topple.start(data, "256m").awaitExit()).isNotZero();
        ToppleProcess second = topple.start(data, "256m");
        assertThat(second.awaitExit()).isNotZero();
        assertThat(second.output()).contains("run 'topple skip " + topple.hookTopic() + " 0 3'");
        assertThat(topple.cli("skip", topple.hookTopic(), "0", "3").status()).isZero();

        topple.start(data, "256m");
        List<Event> events = topple.settle();
        assertThat(Event.index(events))
                .containsExactly("hive_db after@primary", "hive_db before@primary", "hive_db d@primary");
        assertThat(reasons()).containsExactly("SKIPPED");
        Audit.assertOutputsAreThoseOfTheJournal(topple);
        ToppleProcess replay = topple.adopt(
                new ToppleProcess(List.of("-Xmx256m"), topple.arguments("replay", "--topic", topple.hookTopic())));
        assertThat(replay.awaitExit()).isEqualTo(1);
        assertThat(replay.output()).contains("at offset 3, SKIPPED", "after@primary");
    }

    @Test
    void namesARecordThatEndsTheProcessWhileItIsAppliedAndSkipsOnlyWhatWaits() throws IOException {
        plugIn("if (deleted.qualifiedName().startsWith(\"fatal\")) Runtime.getRuntime().halt(3);", "\"Halting\"");
        ToppleProcess first = topple.start(data);
        topple.send(Hive.database("fatal"), Hive.database("d"));
        topple.settle();
        assertThat(topple.cli("skip", topple.hookTopic(), "0", "0").err()).contains("Topple is running");
        topple.send(Hive.dropDatabase("fatal"), Hive.dropDatabase("d"));
        assertThat(first.awaitExit()).isEqualTo(3);

        ToppleProcess second = topple.start(data);
        assertThat(second.awaitExit()).isEqualTo(3);
        assertThat(second.output()).contains("while it applied the record " + topple.hookTopic() + "-0@3");
        assertThat(topple.cli("skip", topple.hookTopic(), "0", "1").err()).contains("it has been applied already");
        assertThat(topple.cli("skip", topple.hookTopic(), "0", "99").err()).contains("there is no such record");
        assertThat(topple.cli("skip", topple.hookTopic(), "0", "3").status()).isZero();

        assertThat(Event.index(topple.runAndStop(data))).containsExactly("hive_db fatal@primary");
        assertThat(topple.records(topple.topics().deadLetters()))
                .singleElement()
                .satisfies(
                        letter -> assertThat(new String(letter.value(), UTF_8)).contains("fatal@primary"));
        assertThat(topple.cli("verify").status()).isZero();
    }

    @Test
    void aBugInTheMiddleOfALargeCascadeCostsThatRecordAndNoPartOfItIsSeen() throws IOException {
        // No row can hold a name this long, which shows only once the table's columns have been deleted and sent.
        plugIn(
                "if (deleted.qualifiedName().equals(\"d.wide@primary\")) deletes.document(\"profile\", \"1\");",
                "\"x\".repeat(1_000_000)");
        topple.run();
        topple.send(
                Hive.table("d.wide", Warehouse.columns(10_000)),
                Hive.table("d.t"),
                Hive.dropTable("d.wide"),
                Hive.dropTable("d.t"));

        assertThat(topple.settle())
                .filteredOn(Event::isDelete)
                .extracting(Event::entity)
                .containsExactly("hive_storagedesc d.t@primary_storage", "hive_table d.t@primary");
        assertThat(topple.records(topple.topics().deadLetters()))
                .singleElement()
                .satisfies(letter -> {
                    assertThat(JournalHeaders.text(letter.headers(), JournalHeaders.REASON))
                            .isEqualTo("INTERNAL_ERROR");
                    assertThat(JournalHeaders.text(letter.headers(), JournalHeaders.STACK_TRACE))
                            .contains("\tat dev.topple.");
                });
        assertThat(topple.cli("verify").status()).isZero();
    }

    @Test
    void aRebuildDoesNotApplyWhatABugHadRefusedThoughTheBugIsGone() throws IOException {
        plugIn("if (System.getProperty(\"broken\") != null) throw new IllegalStateException();", "\"Moody\"");
        topple.send(Hive.database("d"), Hive.dropDatabase("d"));
        ToppleProcess broken = topple.adopt(
                new ToppleProcess(List.of("-Dbroken"), topple.arguments("run", "--data-dir", data.toString())));
        List<Event> before = topple.settle();
        assertThat(broken.stop()).isZero();
        topple.deleteTopic(topple.cluster().changelog());

        assertThat(topple.runAndStop(data)).isEqualTo(before);
        assertThat(reasons()).containsExactly("PROCESSOR_FAILED");
    }

    @Test
    void refusesToSkipAnAppliedRecordThoughTheGroupsOffsetsAreGone() {
        topple.runAndStop(data, Hive.database("d"));
        topple.admin(admin -> admin.deleteConsumerGroups(List.of(topple.name)).all());

        assertThat(topple.cli("skip", topple.hookTopic(), "0", "0").err()).contains("it has been applied already");
    }

    @Test
    void aReplayOnALargerHeapRefusesWhatTheServiceHadNoRoomFor() {
        topple.start(data, "256m");
        topple.send(Messages.upsert(
                Messages.entity("Referenceable", "braces", "filler", Collections.nCopies(800_000, Map.of()))));
        topple.settle();

        assertThat(reasons()).containsExactly("TOO_LARGE_FOR_HEAP");
        assertThat(topple.cli("replay").out()).contains("marker").doesNotContain("braces");
    }

    @Test
    void whatOthersWriteToTheJournalOrTheEstatesTopicStopsNothing() {
        topple.runAndStop(data, Hive.database("d"));
        topple.send(topple.topics().journal(), 0, topple.encode(List.of(Hive.dropDatabase("d"))));
        topple.send(topple.topics().estates(), 0, List.of("not json".getBytes(UTF_8)));

        assertThat(Event.index(topple.runAndStop(data))).containsExactly("hive_db d@primary");
        assertThat(reasons()).containsExactly("MALFORMED_MESSAGE");
    }

    private List<String> reasons() {
        return topple.records(topple.topics().deadLetters()).stream()
                .map(letter -> JournalHeaders.text(letter.headers(), JournalHeaders.REASON))
                .toList();
    }

    /** Gives the deployment a delete processor with this body and this name, both as Java. */
    private void plugIn(String body, String name) throws IOException {
        Path folder = Folders.fresh("plugins");
        Path source = Files.writeString(folder.resolve("Faulty.java"), """
                public class Faulty implements dev.topple.rules.DeleteProcessor {
                    public void onDelete(dev.topple.model.entity.Entity deleted, GraphView graph, Deletes deletes) { %s }
                    public String name() { return %s; }
                }""".formatted(body, name));
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", source.toString()))
                .isZero();
        try (ZipOutputStream jar = new ZipOutputStream(Files.newOutputStream(folder.resolve("faulty.jar")))) {
            jar.putNextEntry(new ZipEntry("Faulty.class"));
            jar.write(Files.readAllBytes(folder.resolve("Faulty.class")));
            jar.putNextEntry(new ZipEntry("META-INF/services/" + DeleteProcessor.class.getName()));
            jar.write("Faulty".getBytes(UTF_8));
        }
        topple.set("plugins", folder);
    }
}
