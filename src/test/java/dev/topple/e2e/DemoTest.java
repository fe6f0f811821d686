package dev.topple.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class DemoTest {
    @Test
    void printsTheCascadeWithNoLogNoise() {
        try (ToppleProcess demo = ToppleProcess.start(List.of("demo"))) {
            assertThat(demo.awaitExit()).as(demo.output()).isZero();
            assertThat(demo.output())
                    .contains(
                            "hive_db sales@primary",
                            "trino_table lake.sales.orders@trino  (propagateDelete)",
                            "hive_process fill_customers@primary  (managed)",
                            "19 entities")
                    .doesNotContain("marts", "WARN", "INFO", "Exception");
        }
    }

    @Test
    void keepsItsDataInTheGivenFolderAndSendsItsSampleOnlyOnce() {
        Path data = Folders.fresh("demo").resolve("new");
        try (ToppleProcess first = keep(data)) {
            assertThat(Cli.run(List.of("restore", cascades(first).at("/0/id").asText(), "--url", url(first)))
                            .status())
                    .isZero();
            first.stop();
        }
        assertThat(data.resolve("kafka")).isNotEmptyDirectory();

        try (ToppleProcess second = keep(data)) {
            assertThat(cascades(second).findValuesAsText("state")).containsExactly("RESTORED");
            assertThat(second.output()).contains("The sample is not sent again").doesNotContain("Sending");
        }
    }

    @Test
    void leavesAFolderWithOtherDataAlone() throws IOException {
        Path data = Folders.fresh("demo");
        Path state = Files.createDirectory(data.resolve("state"));

        try (ToppleProcess demo = keep(data)) {
            assertThat(demo.awaitExit()).isEqualTo(2);
            assertThat(demo.output()).contains("the folder is not empty");
        }
        assertThat(MoreFiles.listFiles(data)).containsExactly(state);
        assertThat(state).isEmptyDirectory();
    }

    private static ToppleProcess keep(Path data) {
        return ToppleProcess.start(
                List.of("demo", "--keep", "--data-dir", data.toString(), "--http-port=0", "--kafka-port=0"));
    }

    private static JsonNode cascades(ToppleProcess demo) {
        return Operator.parse(Http.get(url(demo) + "/api/v1/cascades").body()).get("items");
    }

    private static String url(ToppleProcess demo) {
        await().atMost(ToppleProcess.PATIENCE)
                .until(() -> !demo.isAlive() || demo.output().contains("Try: "));
        Matcher console = Pattern.compile("The console is at (\\S+),").matcher(demo.output());
        assertThat(console.find()).as(demo.output()).isTrue();
        return console.group(1);
    }
}
