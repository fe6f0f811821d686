package dev.topple.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Splitter;
import com.google.common.io.MoreFiles;
import com.google.common.io.Resources;
import dev.topple.fixtures.Hive;
import dev.topple.fixtures.Messages;
import dev.topple.model.wire.HookWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Opens what an earlier release stored. {@code format-1.zip} is the data folder of {@code topple run}, with RocksDB and the
 * embedded broker's journal and changelog, after {@code examples/sales}, a table of 400 columns in {@code marts} that was
 * then renamed, a held drop of {@code marts}, and the first part of a split message. Never replace it: add another.
 *
 * <p>{@code format-1-faults.zip} is what release 0.1.0 left after three of its faults. The drop of {@code shop} took the
 * tables of {@code shop.eu}, of which {@code orders} was then reported again. A drop of {@code barred} had a time with a
 * digit too many. And a trait with no name stopped it for good, with the create of {@code behind} still to come.
 */
class StoredFormatTest {
    private static final String SECOND_PART = "stored/format-1-second-part.jsonl";

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void opensFormatOneFromItsStateFolderOrFromItsChangelogAlone(boolean withState) throws IOException {
        Path data = unzip("stored/format-1.zip", name -> withState || name.startsWith("kafka/"));
        try (ToppleProcess topple = ToppleProcess.start(
                List.of("run", "--data-dir", data.toString(), "--kafka-port", "0", "--http-port", "0"))) {
            String url = topple.awaitReady();
            String broker = brokerOf(topple);
            Function<String, String> ask = words -> {
                Cli cli = Cli.run(Splitter.on(' ').splitToList(words + " --url " + url));
                assertThat(cli.status()).as(cli.err()).isZero();
                return cli.out() + cli.err();
            };

            // That release's folder does not say which cluster it is from, so its graph is read from the changelog too.
            assertThat(topple.metric("topple_restored_records_total")).isPositive();
            assertThat(topple.output()).doesNotContain("Rebuilding");
            assertThat(ask.apply("explain hive_table marts.renamed@primary")).contains("400 hive_column");
            assertThat(ask.apply("explain --deleted trino_table lake.sales.orders@trino"))
                    .contains("hive_db sales@primary", "propagateDelete");
            assertThat(ask.apply("held list")).contains("marts@primary");
            assertThat(ask.apply("restore --under hive_db sales@primary --since 2020-01-01"))
                    .isEqualTo("Done: 1 cascades, 19 restored.\n");
            assertThat(ask.apply("explain hive_db sales@primary")).contains("19 entities");

            Cli.run(
                    Resources.toString(Resources.getResource(SECOND_PART), UTF_8),
                    Map.of(),
                    List.of("publish", "--bootstrap-servers", broker, "-"));
            await().atMost(ToppleProcess.PATIENCE)
                    .until(() -> Http.get(url + "/api/v1/entities?prefix=split")
                            .body()
                            .contains("split@primary"));
            assertThat(Cli.run(List.of("replay", "--bootstrap-servers", broker, "--set", "limits.cascade=100"))
                            .out())
                    .contains("marts.renamed.c399@primary", "split@primary");
        }
    }

    @Test
    void goesOnFromTheFaultsOfReleaseZeroOneAndRebuildsWhatTheyDamaged() throws IOException {
        Path data = unzip("stored/format-1-faults.zip", name -> true);
        try (ToppleProcess instance = ToppleProcess.start(
                List.of("run", "--data-dir", data.toString(), "--kafka-port", "0", "--http-port", "0"))) {
            Operator operator = new Operator(instance.awaitReady(), "");
            try (Deployment topple =
                    new Deployment(brokerOf(instance), "topple").set("estates.default", "ATLAS_HOOK")) {
                long justBeforeNow = System.currentTimeMillis() - 1;
                topple.send(
                        "ATLAS_HOOK",
                        0,
                        List.of(HookWriter.write(Messages.notification(Hive.database("barred"), justBeforeNow, true))));
                List<Event> before = await().atMost(ToppleProcess.PATIENCE)
                        .until(
                                () -> topple.events("topple.entities"),
                                events -> Event.index(events).contains("hive_db barred@primary"));
                assertThat(Event.index(before))
                        .contains("hive_db behind@primary")
                        .doesNotContain("hive_table shop.eu.returns@primary");
                assertThat(operator.runs("dead-letters")).contains("ATLAS_HOOK-0@8", "traitNames[0]");

                assertThat(topple.cli("verify").out()).contains("missing  hive_table  shop.eu.returns@primary");
                assertThat(operator.runs("rebuild", "--yes"))
                        .isEqualTo("Done: 1 created, 0 deleted, 1 kept guids, 0 updated.\n");
                operator.runs("delete", "hive_db", "shop.eu@primary", "--yes");

                assertThat(Event.index(topple.events("topple.entities")))
                        .containsExactly("hive_db barred@primary", "hive_db behind@primary", "hive_db other@primary");
                assertThat(topple.cli("verify").status()).isZero();
            }
        }
    }

    private static String brokerOf(ToppleProcess topple) {
        return Pattern.compile("from (\\S+) under")
                .matcher(topple.output())
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }

    private static Path unzip(String resource, Predicate<String> wanted) throws IOException {
        Path folder = Folders.fresh("stored");
        try (ZipInputStream zip =
                new ZipInputStream(Resources.getResource(resource).openStream())) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                if (!entry.isDirectory() && wanted.test(entry.getName())) {
                    MoreFiles.createParentDirectories(folder.resolve(entry.getName()));
                    Files.copy(zip, folder.resolve(entry.getName()));
                }
            }
        }
        return folder;
    }
}
