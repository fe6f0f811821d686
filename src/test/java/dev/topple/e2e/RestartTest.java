package dev.topple.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import dev.topple.fixtures.Hive;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.Map;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** {@code -Dtopple.restart.tables=999} makes the graph a million entities. */
class RestartTest {
    private static final int TABLES = Integer.getInteger("topple.restart.tables", 800);

    @Test
    void readsOnlyTheTailOfTheChangelogAfterACrash() {
        try (Deployment topple = new Deployment()) {
            Path data = Folders.fresh("data");
            ToppleProcess first = topple.start(data, "1g");
            first.awaitReady();
            try (DeleteReader reader = new DeleteReader(topple)) {
                for (int filled = 0; filled < TABLES; filled += 500) {
                    Warehouse.fill(topple, topple.hookTopic(), "d" + filled, Math.min(500, TABLES - filled));
                    reader.settle();
                }
                first.close();

                Stopwatch watch = Stopwatch.createStarted();
                ToppleProcess second = topple.start(data, "1g");
                topple.send(Hive.dropTable("d0.t0"));
                reader.readUntil(() -> reader.count() == Warehouse.TABLE_SIZE);
                watch.stop();

                TopicPartition changelog = new TopicPartition(topple.cluster().changelog(), 0);
                long written = topple.admin(admin -> admin.listOffsets(Map.of(changelog, OffsetSpec.latest()))
                                .partitionResult(changelog))
                        .offset();
                long restored = second.metric("topple_restored_records_total");
                System.out.printf(
                        "%d entities: first delete %s after the restart, %d of %d changelog records restored%n",
                        Warehouse.size(TABLES), watch, restored, written);
                assertThat(restored).isPositive().isLessThan(written / 2);
                assertThat(second.output())
                        .contains("Restored " + restored + " changelog records of the estate 'default'.");
            }
        }
    }

    @Test
    void survivesACrashTogetherWithItsEmbeddedBroker() throws IOException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        try (Deployment topple = new Deployment("127.0.0.1:" + port)) {
            topple.unset("bootstrapServers").set("broker.port", port).set("estates.default", topple.hookTopic());
            Path data = Folders.fresh("data");
            ToppleProcess first = topple.start(data);
            first.awaitReady();
            try (DeleteReader reader = new DeleteReader(topple)) {
                Warehouse.fill(topple, topple.hookTopic(), "d", 15);
                reader.awaitWritten(topple.topics().deletes(), 1, () -> topple.send(Hive.dropDatabase("d")));
                first.close();

                topple.start(data).awaitReady();
                reader.settle();
                assertThat(reader.count()).isEqualTo(Warehouse.size(15));
            }
            Audit.assertNothingLostOrRepeated(topple);
        }
    }
}
