package dev.topple;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.topple.model.typedef.ModelLoader;
import dev.topple.rules.DeleteRules;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs what the manual shows. */
class DocumentedExamplesTest {
    private static final Path HOME = Path.of(System.getProperty("topple.home"));

    @TempDir
    Path folder;

    @Test
    void theLibraryExampleCompilesOutsideTheCheckoutAndPlansADelete() throws Exception {
        Path source = Files.writeString(folder.resolve("PlanDelete.java"), block("library.md", "java"));
        Process java = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        source.toString(),
                        Catalog.PATCHES.toString(),
                        HOME.resolve("examples/sales/estate.jsonl").toString())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();

        assertThat(new String(java.getInputStream().readAllBytes(), UTF_8)
                        .lines()
                        .toList())
                .hasSize(19)
                .contains("managed fill_customers@primary")
                .endsWith("root sales@primary");
        assertThat(java.waitFor()).isZero();
    }

    @Test
    void theExamplePatchesTurnOnEachRule() throws IOException {
        Files.writeString(folder.resolve("example.json"), block("rules.md", "json"));
        DeleteRules rules =
                new DeleteRules(ModelLoader.load(List.of(), List.of(folder)).model(), List.of());

        assertThat(Stream.of("hive_db", "hive_table", "trino_catalog", "hdfs_path")
                        .flatMap(type -> rules.of(type).stream())
                        .map(rule -> rule.name() + " " + rule.targetType()))
                .contains(
                        "owned hdfs_path",
                        "propagateDelete Path",
                        "inverseComposite hive_table",
                        "cascadeRule trino_schema",
                        "child hdfs_path",
                        "managed Process");
    }

    private static String block(String page, String language) throws IOException {
        return Pattern.compile("(?s)```" + language + "\\R(.*?)```")
                .matcher(Files.readString(HOME.resolve("docs").resolve(page)))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }
}
