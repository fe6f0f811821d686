package dev.topple.e2e;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.topple.fixtures.Hive;
import dev.topple.fixtures.Messages;
import dev.topple.fixtures.Trino;
import dev.topple.kafka.ClusterException;
import dev.topple.kafka.JournalHeaders;
import dev.topple.kafka.TopicReader;
import dev.topple.model.wire.JsonOutput;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** One instance with default limits on a 256 MiB heap meets each outsize input, and goes on. */
class SmallHeapTest {
    private static final int BROKER_LIMIT = 1_048_588;

    private static Deployment topple;
    private static DeleteReader reader;

    @BeforeAll
    static void start() {
        topple = new Deployment();
        topple.start(Folders.fresh("data"), "256m").awaitReady();
        reader = new DeleteReader(topple);
    }

    @AfterAll
    static void stop() {
        reader.close();
        topple.close();
    }

    @Test
    void refusesAGzipBomb() throws IOException {
        ByteArrayOutputStream member = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(member)) {
            out.write(new byte[10 << 20]);
        }
        String bomb = Base64.getEncoder()
                .encodeToString(member.toString(ISO_8859_1).repeat(70).getBytes(ISO_8859_1));

        assertThat(reasonsFor(() -> topple.send(topple.hookTopic(), 0, List.of(part("bomb", 0, 1, bomb)))))
                .containsExactly("TOO_LARGE");
    }

    @Test
    void refusesThePartsOfAMessageThatNeverEnds() {
        String text = "A".repeat(999_000);

        assertThat(reasonsFor(() -> topple.send(
                        topple.hookTopic(),
                        0,
                        IntStream.range(0, 300)
                                .mapToObj(i -> part("endless", i, 100_000, text))
                                .toList())))
                .hasSizeGreaterThan(200)
                .contains("TOO_LARGE");
    }

    @Test
    void givesUpOnTheOldestOfEndlessUnfinishedMessages() {
        assertThat(reasonsFor(() -> topple.send(
                        topple.hookTopic(),
                        0,
                        IntStream.range(0, 1500)
                                .mapToObj(i -> part("m" + i, 0, 2, "AAAA"))
                                .toList())))
                .hasSizeGreaterThanOrEqualTo(500)
                .containsOnly("INCOMPLETE_SPLIT");
    }

    @Test
    void deadLettersTheLargestRecordThatTheBrokerTakes() {
        // A batch of one record spends 72 bytes on itself.
        byte[] largest = new byte[BROKER_LIMIT - 72];
        new Random(1).nextBytes(largest);
        try (KafkaProducer<byte[], byte[]> plain = new KafkaProducer<>(
                Map.of("bootstrap.servers", Kafka.address(), "max.request.size", 2 * BROKER_LIMIT),
                new ByteArraySerializer(),
                new ByteArraySerializer())) {
            Consumer<byte[]> send =
                    value -> ClusterException.await(plain.send(new ProducerRecord<>(topple.hookTopic(), value)));
            assertThatThrownBy(() -> send.accept(Arrays.copyOf(largest, largest.length + 1)))
                    .isInstanceOf(RecordTooLargeException.class);

            assertThat(lettersFor(() -> send.accept(largest)))
                    .singleElement()
                    .matches(letter -> Arrays.equals(letter.value(), largest), "holds the record");
        }
    }

    @Test
    void appliesARecordThatOnlyCompressionGotPastTheBroker() {
        byte[] record = topple.json(Hive.table("packed.t", Warehouse.columns(10_000)));
        assertThat(record.length).isGreaterThan(4 * BROKER_LIMIT);

        assertThat(deletesOfDropping("packed.t", List.of(record))).isEqualTo(10_002);
    }

    @Test
    void deadLettersABadRecordThatOnlyCompressionGotPastTheBroker() {
        byte[] record = "not json ".repeat(3_000_000).getBytes(UTF_8);

        assertThat(reasonsFor(() -> topple.send(topple.hookTopic(), 0, List.of(record))))
                .containsExactly("MALFORMED_JSON");
    }

    @Test
    void createsAndDropsATableOf20000Columns() {
        List<String> columns = Warehouse.columns(20_000);

        assertThat(deletesOfDropping(
                        "wide.t",
                        topple.encode(List.of(Hive.table("wide.t", columns), Trino.table("wide.t", columns)))))
                .isEqualTo(40_003);
    }

    private static long deletesOfDropping(String table, List<byte[]> creation) {
        long before = reader.count();
        topple.send(topple.hookTopic(), 0, creation);
        topple.send(Hive.dropTable(table));
        reader.settle();
        return reader.count() - before;
    }

    private static List<String> reasonsFor(Runnable sending) {
        return Lists.transform(
                lettersFor(sending), letter -> JournalHeaders.text(letter.headers(), JournalHeaders.REASON));
    }

    private static List<ConsumerRecord<byte[], byte[]>> lettersFor(Runnable sending) {
        TopicPartition letters = new TopicPartition(topple.topics().deadLetters(), 0);
        long before = topple.admin(admin ->
                        admin.listOffsets(Map.of(letters, OffsetSpec.latest())).partitionResult(letters))
                .offset();
        sending.run();
        reader.settle();
        try (TopicReader records = TopicReader.toEnd(topple.cluster(), List.of(letters))) {
            records.seek(letters, before);
            return ImmutableList.copyOf(records);
        }
    }

    private static byte[] part(String id, int index, int count, String text) {
        return JsonOutput.of(Messages.map(
                "version", Map.of("version", "1.0.0"),
                "msgId", id,
                "msgCompressionKind", "GZIP",
                "msgSplitIdx", index,
                "msgSplitCount", count,
                "message", text));
    }
}
