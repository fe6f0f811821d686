package dev.topple.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.collect.Lists;
import dev.topple.fixtures.Hive;
import dev.topple.fixtures.Messages;
import dev.topple.fixtures.Trino;
import dev.topple.kafka.JournalHeaders;
import dev.topple.model.hook.HookMessage;
import dev.topple.model.wire.HookWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServiceTest {
    private final Deployment topple = new Deployment();

    @AfterEach
    void stop() {
        topple.close();
    }

    @Test
    void emitsThroughKafkaWhatApplyEmitsFromAFile(@TempDir Path folder) throws IOException {
        List<String> wide = IntStream.range(0, 300).mapToObj(i -> "c" + i).toList();
        List<HookMessage> log = new ArrayList<>(List.of(
                Hive.database("d"),
                Hive.table("d.t", "a", "b"),
                Trino.catalog(),
                Trino.schema("d"),
                Trino.table("d.t", "a", "b"),
                Hive.table("d.wide", wide)));
        log.addAll(Hive.renameTable("d.t", "d.u", List.of("a", "b")));
        log.addAll(List.of(
                Hive.process("p", List.of("d.wide"), List.of("d.u")), Hive.table("d.u", "a"), Hive.dropDatabase("d")));
        Path file = folder.resolve("log.jsonl");
        Files.write(
                file,
                IntStream.range(0, log.size())
                        .boxed()
                        .flatMap(i ->
                                HookWriter.records(Messages.json(log.get(i), 1_790_000_000_000L + i), 4000).stream())
                        .map(record -> new String(record, UTF_8))
                        .toList());
        List<Event> applied = topple.cli("apply", file.toString())
                .out()
                .lines()
                .map(line -> Event.of(line.getBytes(UTF_8)))
                .toList();

        String url = topple.run();
        assertThat(topple.cli("publish", "--topic", topple.hookTopic(), file.toString())
                        .status())
                .isZero();

        assertThat(Lists.transform(topple.settle(), Event::withoutSource))
                .hasSizeGreaterThan(600)
                .isEqualTo(Lists.transform(applied, Event::withoutSource));
        assertThat(topple.cli("tail", "--deletes", "--exit-at-end")
                        .out()
                        .lines()
                        .map(line -> Event.of(line.getBytes(UTF_8)).withoutSource()))
                .isEqualTo(applied.stream()
                        .filter(Event::isDelete)
                        .map(Event::withoutSource)
                        .toList());
        assertThat(topple.records(topple.topics().deletes()))
                .allSatisfy(record -> assertThat(new String(record.key(), UTF_8))
                        .isEqualTo(Event.of(record.value()).guid()));
        assertThat(Http.get(url + "/health/live").statusCode()).isEqualTo(200);
        assertThat(Http.get(url + "/health/ready").body()).contains("\"UP\"");
        assertThat(Http.get(url + "/metrics").body())
                .contains(
                        "topple_deletes_total{rule=\"managed\"} 1.0",
                        "topple_messages_total{outcome=\"applied\",type=\"ENTITY_DELETE_V2\"} 1.0",
                        "topple_cascade_size_count 2",
                        "topple_noop_deletes_total",
                        "topple_shells_total",
                        "topple_dead_letters_total",
                        "topple_lag_records",
                        "topple_latency_seconds_bucket",
                        "kafka_stream_thread_");
    }

    @Test
    void deadLettersBadInputAndGoesOn() {
        topple.run();
        topple.send(topple.hookTopic(), 0, Arrays.asList("not json".getBytes(UTF_8), null));
        topple.send(
                Messages.upsert(Hive.database("never").entities().get(0), Messages.entity("hive_tabel", "d.t@primary")),
                Hive.database("d"));

        assertThat(Event.index(topple.settle())).containsExactly("hive_db d@primary");
        List<ConsumerRecord<byte[], byte[]>> letters =
                topple.records(topple.topics().deadLetters());
        assertThat(letters)
                .extracting(
                        letter -> JournalHeaders.text(letter.headers(), JournalHeaders.REASON),
                        letter -> JournalHeaders.read(letter).source().offset())
                .containsExactly(tuple("MALFORMED_JSON", 0L), tuple("MALFORMED_JSON", 1L), tuple("UNKNOWN_TYPE", 2L));
        assertThat(letters.get(0).value()).asString(UTF_8).isEqualTo("not json");
        assertThat(JournalHeaders.text(letters.get(2).headers(), JournalHeaders.DETAIL))
                .contains("entities.entities[1].typeName", "Did you mean 'hive_table'?");
    }

    @Test
    void restartsWhereItStoppedEvenBetweenThePartsOfAMessage() {
        Path data = Folders.fresh("data");
        ToppleProcess first = topple.start(data);
        List<byte[]> parts = HookWriter.records(Messages.json(Hive.table("d.t", "a"), 1), 300);
        topple.send(Hive.database("d"));
        topple.send(topple.hookTopic(), 0, parts.subList(0, 1));
        topple.settle();
        assertThat(first.stop()).as(first.output()).isZero();
        assertThat(first.output().lines()).hasSize(2);

        topple.start(data);
        topple.send(topple.hookTopic(), 0, parts.subList(1, parts.size()));
        topple.send(Hive.dropDatabase("d"));

        assertThat(topple.settle())
                .extracting(event -> event.operation() + " " + event.entity())
                .containsExactly(
                        "ENTITY_CREATE hive_db d@primary",
                        "ENTITY_CREATE hive_table d.t@primary",
                        "ENTITY_CREATE hive_column d.t.a@primary",
                        "ENTITY_CREATE hive_storagedesc d.t@primary_storage",
                        "ENTITY_DELETE hive_column d.t.a@primary",
                        "ENTITY_DELETE hive_storagedesc d.t@primary_storage",
                        "ENTITY_DELETE hive_table d.t@primary",
                        "ENTITY_DELETE hive_db d@primary");
    }

    @Test
    void givesUpOnPartsThatWaitTooLong() {
        topple.set("limits.splitWait", "1s").run();
        topple.send(
                topple.hookTopic(),
                0,
                HookWriter.records(Messages.json(Hive.table("d.t", "a"), 1), 300)
                        .subList(0, 2));

        assertThat(topple.awaitRecords(topple.topics().deadLetters(), 2))
                .extracting(letter -> JournalHeaders.text(letter.headers(), JournalHeaders.REASON))
                .containsExactly("INCOMPLETE_SPLIT", "INCOMPLETE_SPLIT");
    }
}
