package dev.topple.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.engine.Engine;
import dev.topple.engine.EngineSettings;
import dev.topple.graph.GraphState;
import dev.topple.kafka.JournalHeaders;
import dev.topple.kafka.OutputRecords;
import dev.topple.kafka.TopicReader;
import dev.topple.kafka.Topics;
import dev.topple.model.entity.EntityEvent;
import dev.topple.model.entity.Source;
import dev.topple.model.typedef.ModelLoader;
import dev.topple.model.wire.WireLimits;
import dev.topple.pipeline.DeadLetter;
import dev.topple.pipeline.Output;
import dev.topple.pipeline.Pipeline;
import dev.topple.rules.DeleteRules;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Headers;

/** Holds what a deployment has committed against its input, and against its journal applied afresh. */
final class Audit {
    private final Deployment topple;

    private Audit(Deployment topple) {
        this.topple = topple;
    }

    /** Returns the number of events. The deployment must be idle. */
    @CanIgnoreReturnValue
    static int assertNothingLostOrRepeated(Deployment topple) {
        Audit audit = new Audit(topple);
        audit.journalHoldsEachInputOnce();
        return audit.outputsAreThoseOfTheJournal();
    }

    /** For a deployment whose input cannot be read. */
    static void assertOutputsAreThoseOfTheJournal(Deployment topple) {
        assertThat(new Audit(topple).outputsAreThoseOfTheJournal()).isPositive();
    }

    private void journalHoldsEachInputOnce() {
        Map<String, List<Long>> sent = new TreeMap<>();
        Map<String, List<Long>> journalled = new TreeMap<>();
        for (String topic : Iterables.concat(
                topple.cluster().hookTopics(), List.of(topple.topics().commands()))) {
            read(topic, record -> listOf(sent, topic + "-" + record.partition()).add(record.offset()));
        }
        read(topple.topics().journal(), record -> {
            Source source = JournalHeaders.read(record).source();
            listOf(journalled, source.topic() + "-" + source.partition()).add(source.offset());
        });
        assertThat(journalled).isNotEmpty().isEqualTo(sent);
    }

    private int outputsAreThoseOfTheJournal() {
        DeleteRules rules = new DeleteRules(
                ModelLoader.load(List.of(), List.of(Path.of(System.getProperty("topple.home"), "config", "patches")))
                        .model(),
                List.of());
        Map<String, List<HashCode>> expected = new TreeMap<>();
        Map<HashCode, Integer> estateOf = new HashMap<>();
        Map<Integer, Pipeline> pipelines = new HashMap<>();
        read(
                topple.topics().journal(),
                record -> pipelines
                        .computeIfAbsent(
                                record.partition(),
                                estate -> pipeline(rules, (topic, key, value, headers) -> {
                                    HashCode digest = digest(value, headers);
                                    estateOf.put(digest, estate);
                                    listOf(expected, topic + " of estate " + estate)
                                            .add(digest);
                                }))
                        .acceptOnce(JournalHeaders.read(record)));

        Map<String, List<HashCode>> seen = new TreeMap<>();
        for (String topic : topple.topics().outputs()) {
            read(topic, record -> {
                HashCode digest = digest(record.value(), record.headers());
                if (!estateOf.containsKey(digest)) {
                    throw new AssertionError("The journal does not give " + new String(record.value(), UTF_8));
                }
                listOf(seen, topic + " of estate " + estateOf.get(digest)).add(digest);
            });
        }
        assertThat(Maps.transformValues(seen, List::size)).isEqualTo(Maps.transformValues(expected, List::size));
        expected.forEach((stream, digests) -> assertThat(digests.equals(seen.get(stream)))
                .as("the order of " + stream)
                .isTrue());
        return Maps.filterKeys(seen, stream -> stream.startsWith(topple.topics().entities())).values().stream()
                .mapToInt(List::size)
                .sum();
    }

    private Pipeline pipeline(DeleteRules rules, OutputRecords.Sender sender) {
        OutputRecords records = new OutputRecords(topple.topics(), rules.model(), sender);
        return new Pipeline(
                new Engine(rules, EngineSettings.DEFAULT, GraphState.inMemory()),
                WireLimits.DEFAULT,
                Duration.ofMinutes(15),
                new Output() {
                    @Override
                    public void event(EntityEvent event, byte[] json) {
                        records.event(event, json);
                    }

                    @Override
                    public void deadLetter(DeadLetter letter) {
                        records.deadLetter(letter, null, List.of());
                    }
                });
    }

    /** Of every byte of an event, and of a dead letter's value and origin. */
    private static HashCode digest(byte[] value, Headers headers) {
        boolean letter = headers != null && headers.iterator().hasNext();
        return Hashing.murmur3_128()
                .newHasher()
                .putBytes(value == null ? new byte[0] : value)
                .putString(
                        letter
                                ? JournalHeaders.read(headers, 0, null, null)
                                        .source()
                                        .toString()
                                : "",
                        UTF_8)
                .hash();
    }

    private void read(String topic, Consumer<ConsumerRecord<byte[], byte[]>> action) {
        try (Admin admin = topple.cluster().admin();
                TopicReader reader =
                        TopicReader.toEnd(topple.cluster(), new Topics(admin).partitionsOf(List.of(topic)))) {
            reader.forEachRemaining(action);
        }
    }

    private static <T> List<T> listOf(Map<String, List<T>> lists, String key) {
        return lists.computeIfAbsent(key, unused -> new ArrayList<>());
    }
}
