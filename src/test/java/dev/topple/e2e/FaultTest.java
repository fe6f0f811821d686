package dev.topple.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.HostAndPort;
import dev.topple.fixtures.Hive;
import dev.topple.fixtures.Trino;
import dev.topple.kafka.JournalHeaders;
import dev.topple.model.hook.HookMessage;
import dev.topple.model.wire.HookWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Two instances and a broker, each a process. {@code -Dtopple.faults=50} makes it long, and {@code -Dtopple.seed} another. */
class FaultTest {
    private static final int FAULTS = Integer.getInteger("topple.faults", 4);
    private static final long SEED = Long.getLong("topple.seed", 1);
    private static final int TABLES = 15;

    private enum Fault {
        KILL,
        PAUSE,
        KILL_BROKER,
        WIPE
    }

    private enum Moment {
        IN_A_CASCADE,
        AMONG_WRITES,
        BETWEEN_PARTS
    }

    private final Random random = new Random(SEED);
    private final Path brokerData = Folders.fresh("broker");
    private final Map<String, Integer> tally = new TreeMap<>();
    private ToppleProcess broker = startBroker(0);
    private final String address = broker.awaitReady();
    private final Deployment topple = new Deployment(address).set("kafka.session.timeout.ms", 6000);
    private final Fleet fleet = new Fleet(topple);

    @AfterEach
    void stop() {
        topple.close();
        broker.close();
    }

    @Test
    void losesNothingAndRepeatsNothing() {
        topple.estate("default", 2, topple.hookTopic());
        fleet.add();
        // This one gives up on a broker that is restarting, as any instance does in a long outage.
        topple.set("kafka.max.block.ms", 2000);
        fleet.add();
        fleet.awaitAll();

        try (DeleteReader reader = new DeleteReader(topple)) {
            for (int round = 0; round < FAULTS; round++) {
                // Four and three have no common factor, so twelve rounds try each fault at each moment.
                Fault fault = Fault.values()[round % Fault.values().length];
                Moment moment = Moment.values()[Math.floorMod(round + SEED - 1, Moment.values().length)];
                topple.set("kafka.max.block.ms", random.nextBoolean() ? 2000 : 300_000);
                play("d" + round, fault, moment, reader);
                tally.merge(fault + " " + moment, 1, Integer::sum);
                fleet.awaitAll();
                reader.settle();
            }
            assertThat(reader.count()).isGreaterThan((long) FAULTS * Warehouse.size(TABLES));
        }

        int events = Audit.assertNothingLostOrRepeated(topple);
        topple.checkAlive();
        assertThat(topple.records(topple.topics().deadLetters()))
                .extracting(letter -> JournalHeaders.text(letter.headers(), JournalHeaders.REASON))
                .hasSize(FAULTS)
                .containsOnly("MALFORMED_JSON");
        System.out.printf("Seed %d: %d faults, %d events, %s%n", SEED, FAULTS, events, tally);
    }

    /** The life of one database, with a fault in it. */
    private void play(String database, Fault fault, Moment moment, DeleteReader reader) {
        Path owner = fleet.owner(0);
        Consumer<Moment> at = now -> {
            if (now == moment) {
                strike(fault, owner, reader);
            }
        };
        reader.awaitWritten(topple.topics().entities(), 1 + random.nextInt(Warehouse.size(TABLES)), () -> {
            Warehouse.fill(topple, topple.hookTopic(), database, TABLES);
            topple.send(topple.hookTopic(), 1, topple.encode(churn("kept" + random.nextInt(3))));
            topple.send(topple.hookTopic(), random.nextInt(2), List.of("not json".getBytes(UTF_8)));
        });
        at.accept(Moment.AMONG_WRITES);

        List<byte[]> parts =
                HookWriter.records(topple.json(Hive.table(database + ".split", Warehouse.columns(50))), 300);
        int cut = 1 + random.nextInt(parts.size() - 1);
        topple.send(topple.hookTopic(), 0, parts.subList(0, cut));
        reader.settle();
        at.accept(Moment.BETWEEN_PARTS);
        topple.send(topple.hookTopic(), 0, parts.subList(cut, parts.size()));

        reader.awaitWritten(
                topple.topics().deletes(),
                1 + random.nextInt(Warehouse.size(TABLES) / 2),
                () -> topple.send(Hive.dropDatabase(database)));
        at.accept(Moment.IN_A_CASCADE);
    }

    /** Changes to a database that outlives the round, so that later rounds depend on what was stored before a fault. */
    private List<HookMessage> churn(String database) {
        List<HookMessage> messages =
                new ArrayList<>(List.of(Hive.database(database), Trino.catalog(), Trino.schema(database)));
        for (int i = 0; i < 100; i++) {
            String table = database + ".t" + random.nextInt(20);
            String other = database + ".u" + random.nextInt(20);
            List<String> columns = Warehouse.columns(1 + random.nextInt(4));
            messages.addAll(
                    switch (random.nextInt(5)) {
                        case 0 -> List.of(Hive.dropTable(random.nextBoolean() ? table : other));
                        case 1 -> Hive.renameTable(table, other, columns);
                        case 2 -> List.of(Hive.insert(table, other, columns, topple.tick()));
                        default -> List.of(Hive.table(table, columns), Trino.table(table, columns));
                    });
        }
        return messages;
    }

    private void strike(Fault fault, Path owner, DeleteReader reader) {
        switch (fault) {
            case KILL, WIPE -> {
                fleet.kill(owner);
                noteOpenTransaction(reader);
                if (fault == Fault.WIPE) {
                    Folders.wipe(owner);
                }
                fleet.start(owner);
            }
            case PAUSE -> {
                fleet.process(owner).signal("STOP");
                noteOpenTransaction(reader);
                reader.settle();
                fleet.process(owner).signal("CONT");
            }
            case KILL_BROKER -> {
                broker.close();
                broker = startBroker(HostAndPort.fromString(address).getPort());
                broker.awaitReady();
            }
        }
    }

    private void noteOpenTransaction(DeleteReader reader) {
        tally.merge("instances struck with deletes uncommitted", reader.seesOpenTransaction() ? 1 : 0, Integer::sum);
    }

    private ToppleProcess startBroker(int port) {
        return ToppleProcess.start(
                List.of("broker", "--data-dir", brokerData.toString(), "--kafka-port", String.valueOf(port)));
    }
}
