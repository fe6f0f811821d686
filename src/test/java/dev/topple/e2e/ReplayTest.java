package dev.topple.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.topple.fixtures.Hive;
import dev.topple.fixtures.Messages;
import dev.topple.fixtures.Trino;
import dev.topple.model.command.Action;
import dev.topple.model.wire.HookWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Replays beside one running service, which has read Hive on one topic and Trino on another. */
class ReplayTest {
    private static final long START = 1_790_000_000_000L;

    private static Deployment topple;
    private static List<Event> served;

    @BeforeAll
    static void serve() {
        topple = new Deployment(Kafka.address());
        topple.estate("default", 1, topple.hookTopic(), trinoTopic())
                .set("topics.documents", "on")
                .run();
        topple.send(
                trinoTopic(),
                0,
                List.of(
                        Messages.json(Trino.schema("d"), START + 2000),
                        Messages.json(Trino.table("d.t", "a"), START + 3000)));
        List<byte[]> hive = new ArrayList<>(List.of(Messages.json(Hive.database("d"), START)));
        hive.addAll(HookWriter.records(Messages.json(Hive.table("d.t", "a"), START + 1000), 300));
        hive.add(Messages.json(Hive.dropTable("d.t"), START + 4000));
        topple.awaitRecords(topple.topics().entities(), 3);
        topple.send(topple.hookTopic(), 0, hive);
        topple.settle();
        topple.command(new Action.Republish());
        served = await().atMost(ToppleProcess.PATIENCE)
                .until(
                        () -> topple.events(topple.topics().entities()),
                        events -> events.stream()
                                .anyMatch(event -> event.operation().equals("ENTITY_UPDATE")));
    }

    @AfterAll
    static void stop() {
        topple.close();
    }

    @Test
    void overTheJournalItGivesTheServicesOwnEvents() {
        assertThat(replay()).isEqualTo(served);
    }

    @Test
    void overHookTopicsItMergesByTime() {
        assertThat(replay("--topic", trinoTopic(), "--topic", topple.hookTopic(), "--to", at(3500)))
                .extracting(Event::entity)
                .containsExactly(
                        "hive_db d@primary",
                        "hive_table d.t@primary",
                        "hive_column d.t.a@primary",
                        "hive_storagedesc d.t@primary_storage",
                        "trino_schema lake.d@trino",
                        "trino_table lake.d.t@trino",
                        "trino_column lake.d.t.a@trino");
    }

    @Test
    void buildsTheGraphFromTheStartButEmitsFromLaterAndUnderOtherRules() {
        assertThat(replay("--from", at(4000)).stream().filter(Event::isDelete)).hasSize(5);
        assertThat(replay("--from", at(4000), "--no-patches").stream().filter(Event::isDelete))
                .hasSize(3);
        assertThat(replay("--to", "1")).isEqualTo(served.subList(0, 1));
    }

    @Test
    void writesToNewTopicsOnly() {
        String prefix = topple.name + ".again.";

        assertThat(topple.cli("replay", "--output-prefix", prefix).status()).isZero();
        assertThat(topple.events(prefix + "entities")).isEqualTo(served);
        assertThat(topple.records(prefix + "documents")).hasSameSizeAs(served);
        assertThat(topple.cli("replay", "--output-prefix", prefix).err()).contains("it has been written to");
        assertThat(topple.cli("replay", "--output-prefix", topple.name + ".").err())
                .contains("the service writes there");
        assertThat(topple.events(topple.topics().entities())).isEqualTo(served);
    }

    private static String trinoTopic() {
        return topple.name + "-trino";
    }

    private static String at(long millis) {
        return Instant.ofEpochMilli(START + millis).toString();
    }

    private static List<Event> replay(String... options) {
        Cli replay = topple.cli(
                Stream.concat(Stream.of("replay"), Stream.of(options)).toArray(String[]::new));
        assertThat(replay.status()).as(replay.err()).isZero();
        return replay.out().lines().map(line -> Event.of(line.getBytes(UTF_8))).toList();
    }
}
