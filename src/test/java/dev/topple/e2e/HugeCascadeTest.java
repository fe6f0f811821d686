package dev.topple.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Stopwatch;
import com.google.common.collect.Iterables;
import dev.topple.engine.EngineSettings;
import dev.topple.fixtures.Hive;
import dev.topple.model.command.Action;
import dev.topple.model.entity.Guid;
import dev.topple.model.hook.HookMessage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** On a 1 GiB heap. {@code -Dtopple.tables=999} makes the limit and each cascade a million entities. */
class HugeCascadeTest {
    private static final int TABLES = Integer.getInteger("topple.tables", 5);
    private static final int LIMIT = Warehouse.size(TABLES);
    private static final int CASCADES = 10;

    private final Deployment topple = new Deployment().set("limits.cascade", LIMIT);
    private final Path data = Folders.fresh("data");

    /** The sizes of the runs of deletes that no transaction marker or aborted record interrupts. */
    private final List<Integer> transactions = new ArrayList<>();

    private long lastOffset = Long.MIN_VALUE;

    @AfterEach
    void stop() {
        topple.close();
    }

    @Test
    void commitsTenCascadesAtTheLimitEachWholeEvenAcrossACrash() {
        if (LIMIT < EngineSettings.DEFAULT.cascadeLimit()) {
            // A small cascade must fill its transaction, as a huge one does.
            topple.set("kafka.statestore.uncommitted.max.bytes", LIMIT * 20)
                    .set("kafka.statestore.cache.max.bytes", 32 << 10);
        }
        ToppleProcess first = start();
        try (DeleteReader reader = new DeleteReader(topple, this::noteTransaction)) {
            Stopwatch watch = Stopwatch.createStarted();
            for (int i = 0; i < CASCADES; i++) {
                Warehouse.fill(topple, topple.hookTopic(), "d" + i, TABLES);
                reader.settle();
            }
            System.out.printf("Created %d entities in %s%n", CASCADES * LIMIT, watch);

            // After many quick records, Streams hands over many at once.
            List<HookMessage> drops = new ArrayList<>(Collections.nCopies(5000, Hive.dropTable("no.such")));
            IntStream.range(0, CASCADES).forEach(i -> drops.add(Hive.dropDatabase("d" + i)));
            watch.reset().start();
            topple.send(drops);
            reader.readUntil(() -> reader.count() > 0);
            long deferred = first.metric("topple_deferred_records_total");
            first.close();
            // Nothing more is sent: what was deferred must go on by itself.
            start();
            reader.readUntil(() -> reader.count() >= (long) CASCADES * LIMIT);
            System.out.printf(
                    "Deleted them in %s, with a crash; %d records were deferred, and %d commands resumed them%n",
                    watch, deferred, topple.records(topple.topics().commands()).size());
            reader.settle();
            assertThat(deferred).isPositive();
        }

        assertThat(transactions).isEqualTo(Collections.nCopies(CASCADES, LIMIT));
    }

    @Test
    void holdsALargerCascadeAndReleasesItLeavesFirstSparingWhatIsNew() {
        int step = Math.min(LIMIT / 4, EngineSettings.DEFAULT.stepSize());
        int tables = TABLES + 1 + TABLES / 5;
        topple.set("limits.step", step);
        ToppleProcess instance = start();
        Set<Guid> deleted = new HashSet<>();
        Set<String> spared = Set.of("hive_table d.t0@primary", "hive_table d.new@primary");
        try (DeleteReader reader = new DeleteReader(topple, record -> {
            Event event = Event.of(record.value());
            JsonNode from = event.json().at("/topple/delete/from");
            assertThat(deleted.add(Guid.parse(event.guid()))).as("deleted once").isTrue();
            assertThat(deleted.contains(Guid.parse(from.asText())))
                    .as("deleted after its parent")
                    .isFalse();
            assertThat(event.entity()).isNotIn(spared);
        })) {
            Warehouse.fill(topple, topple.hookTopic(), "d", tables);
            topple.send(
                    Hive.dropDatabase("d"),
                    Hive.table("d.new", "a"),
                    Hive.table("d.t0", Warehouse.columns(Warehouse.TABLE_SIZE - 2)));
            reader.settle();
            assertThat(reader.count()).isZero();
            assertThat(instance.metric("topple_held_cascades")).isOne();

            Matcher advice = Pattern.compile("topple held release ([\\w-]+)").matcher(instance.output());
            assertThat(advice.find()).as(instance.output()).isTrue();
            Stopwatch watch = Stopwatch.createStarted();
            topple.command(new Action.Release(Guid.parse(advice.group(1))));
            int size = Warehouse.size(tables - 1);
            reader.readUntil(() -> reader.count() >= size);
            System.out.printf("Released %d entities in %s%n", size, watch);
            reader.settle();

            assertThat(reader.count()).isEqualTo(size);
            assertThat(topple.records(topple.topics().commands())).hasSizeGreaterThanOrEqualTo(size / step);
            assertThat(instance.metric("topple_held_cascades")).isZero();
        }
    }

    private ToppleProcess start() {
        ToppleProcess instance = topple.start(data, "1g");
        instance.awaitReady();
        return instance;
    }

    private void noteTransaction(ConsumerRecord<byte[], byte[]> record) {
        if (record.offset() != lastOffset + 1) {
            transactions.add(0);
        }
        transactions.set(transactions.size() - 1, Iterables.getLast(transactions) + 1);
        lastOffset = record.offset();
    }
}
