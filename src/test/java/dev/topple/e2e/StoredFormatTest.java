package dev.topple.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Splitter;
import com.google.common.io.MoreFiles;
import com.google.common.io.Resources;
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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Opens what an earlier release stored. {@code format-1.zip} is the data folder of {@code topple run}, with RocksDB and the
 * embedded broker's journal and changelog, after {@code examples/sales}, a table of 400 columns in {@code marts} that was
 * then renamed, a held drop of {@code marts}, and the first part of a split message. Never replace it: add another.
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
            String broker = Pattern.compile("from (\\S+) under")
                    .matcher(topple.output())
                    .results()
                    .findFirst()
                    .orElseThrow()
                    .group(1);
            Function<String, String> ask = words -> {
                Cli cli = Cli.run(Splitter.on(' ').splitToList(words + " --url " + url));
                assertThat(cli.status()).as(cli.err()).isZero();
                return cli.out() + cli.err();
            };

            assertThat(topple.metric("topple_restored_records_total") == 0).isEqualTo(withState);
            assertThat(ask.apply("explain hive_table marts.renamed@primary")).contains("400 hive_column");
            assertThat(ask.apply("explain --deleted trino_table lake.sales.orders@trino"))
                    .contains("hive_db sales@primary", "propagateDelete");
            assertThat(ask.apply("held list")).contains("marts@primary");
            assertThat(ask.apply("restore --under hive_db sales@primary --since 2020-01-01"))
                    .contains("19");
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
