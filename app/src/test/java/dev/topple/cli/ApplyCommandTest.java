package dev.topple.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.topple.fixtures.Hive;
import dev.topple.fixtures.Messages;
import dev.topple.model.wire.HookWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.zip.GZIPOutputStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ApplyCommandTest {
    private static final String CREATE = new String(Messages.json(Hive.table("d.t", "größe"), 1), UTF_8);
    private static final String DROP = new String(Messages.json(Hive.dropTable("d.t"), 2), UTF_8);

    private record Result(int status, String out, String err) {}

    @TempDir
    Path folder;

    @Test
    void everyWayOfSavingTheSameRecordsGivesTheSameEvents() throws IOException {
        String clean = run(CREATE + "\n" + DROP + "\n", "apply", "-").out();
        Path zipped = folder.resolve("dump.jsonl.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(zipped))) {
            out.write((CREATE + "\n" + DROP).getBytes(UTF_8));
        }

        assertThat(clean.lines()).hasSize(6);
        for (String file : List.of(
                zipped.toString(),
                write("windows.jsonl", "\uFEFF\r\n" + CREATE + " \r\n\t\r\n" + DROP + "\r\n\r\n"),
                write("mac.txt", CREATE + "\r" + DROP),
                write("array.JSON", "\uFEFF[\r\n" + CREATE + ",\r\n" + DROP + "]"),
                write("several.json", CREATE.replace(",\"", ",\n \"") + DROP))) {
            assertThat(run("", "apply", file).out().replace(file, "-")).as(file).isEqualTo(clean);
        }
    }

    @Test
    void writesTheGraphAndTheRefusalsAndExitsWithOne() throws IOException {
        Path entities = folder.resolve("entities.jsonl");
        Path refused = folder.resolve("refused.jsonl");

        Result result = run(
                CREATE + "\n\n\u001b[2Jnot json\n" + DROP,
                "apply",
                "--entities",
                entities.toString(),
                "--dead-letters",
                refused.toString(),
                "-");

        assertThat(result.status()).isOne();
        assertThat(result.err())
                .startsWith("Refused - at offset 1, MALFORMED_JSON")
                .doesNotContain("\u001b");
        assertThat(Files.readAllLines(entities))
                .hasSize(4)
                .filteredOn(line -> line.contains("\"status\":\"DELETED\""))
                .hasSize(3);
        assertThat(Files.readString(refused)).contains("\"offset\":1", "not json");
    }

    @Test
    void aLineOrPartsPastALimitAreRefusedAndTheRestIsApplied() {
        String part = new String(HookWriter.records(CREATE.getBytes(UTF_8), 100).get(0), UTF_8);

        Result result = run(
                "x".repeat(200_000) + "\n" + part + "\n" + CREATE, "apply", "--set", "limits.messageBytes=10KiB", "-");

        assertThat(result.err().lines())
                .satisfiesExactly(
                        line -> assertThat(line).contains("offset 0, TOO_LARGE"),
                        line -> assertThat(line).contains("offset 1, INCOMPLETE_SPLIT"));
        assertThat(result.out().lines()).hasSize(3);
    }

    @Test
    void wrongUsageIsOneLineAndStatusTwo() throws IOException {
        String input = write("in.jsonl", CREATE);
        String wide =
                Files.writeString(folder.resolve("wide.jsonl"), CREATE, UTF_16).toString();

        assertThat(run("", "apply", input, "missing.jsonl"))
                .isEqualTo(new Result(2, "", "Cannot read missing.jsonl: no such file.\n"));
        assertThat(run("", "apply", wide))
                .isEqualTo(new Result(2, "", "Cannot read " + wide + ": it is UTF-16. Save it as UTF-8.\n"));
        assertThat(run("", "apply", "--entities", input, input).status()).isEqualTo(2);
        assertThat(Files.readString(Path.of(input))).isEqualTo(CREATE);
    }

    @Test
    void findsADeleteProcessorInAPluginsFolder() throws IOException {
        String source = write("Profiles.java", """
                public class Profiles implements dev.topple.rules.DeleteProcessor {
                    public void onDelete(dev.topple.model.entity.Entity deleted, GraphView graph, Deletes deletes) {
                        deletes.document("profile", "profile of " + deleted.qualifiedName());
                    }
                }
                """);
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", source))
                .isZero();
        try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(folder.resolve("profiles.jar")))) {
            jar.putNextEntry(new JarEntry("Profiles.class"));
            Files.copy(folder.resolve("Profiles.class"), jar);
            jar.putNextEntry(new JarEntry("META-INF/services/dev.topple.rules.DeleteProcessor"));
            jar.write("Profiles".getBytes(UTF_8));
        }

        assertThat(run(CREATE + "\n" + DROP, "apply", "--set", "plugins=" + folder, "-")
                        .out())
                .contains("\"guid\":\"profile of d.t@primary\"", "\"rule\":\"processor\",\"via\":\"Profiles\"");
    }

    @Test
    void typesShowsVersionsPatchesAndRules() {
        assertThat(run("", "types").out())
                .containsPattern("hive_table +1.5")
                .containsPattern("002-delete.json +delete-table-aliases .* APPLIED")
                .containsPattern("DataSet +-> Process +managed");
        assertThat(run("", "types", "--format", "mermaid").out())
                .startsWith("flowchart LR")
                .contains("-->|inverseComposite|", "-.->|propagateRename|");
        assertThat(run("", "types", "--no-patches").out()).doesNotContain("propagateDelete");
    }

    @Test
    void aListOfPatchesMustSayWhetherItKeepsTheShippedOnes() throws IOException {
        String mine = minePatches();

        for (Result refused : List.of(
                run("", "types", "--config", write("mine.yaml", "patches: [mine]")),
                run("", "types", "--config", write("none.yaml", "patches: []")),
                run("", "types", "--set", "patches=" + mine),
                run(Map.of("TOPPLE_PATCHES", mine), "", "types"))) {
            assertThat(refused.status()).isEqualTo(2);
            assertThat(refused.err()).containsPattern("To keep them, write .?shipped.* write .?no-shipped");
        }
        assertThat(run("", "types", "--set", "patches=shipped,no-shipped").err())
                .contains("Remove one");
    }

    @Test
    void patchesGoWithTheShippedOnesOrInTheirPlace() throws IOException {
        String mine = minePatches();
        String shipped = System.getProperty("topple.home") + "/config/../config/patches";

        for (Result both : List.of(
                run("", "types", "--config", write("both.yaml", "patches: [shipped, mine]")),
                run("", "types", "--set", "patches=" + shipped + "," + mine),
                run("", "types", "--patches", mine))) {
            assertThat(both.out()).containsSubsequence("002-delete.json", "mine.json");
        }
        for (Result alone : List.of(
                run("", "types", "--config", write("alone.yaml", "patches: [no-shipped, mine]")),
                run(Map.of("TOPPLE_PATCHES", "no-shipped," + mine), "", "types"),
                run("", "types", "--no-patches", "--patches", mine))) {
            assertThat(alone.out()).contains("mine.json").doesNotContain("002-delete.json");
        }
    }

    @Test
    void aFolderThatIsNamedShippedIsNotTakenForTheWord() throws IOException {
        Files.move(Path.of(minePatches()), folder.resolve("shipped"));

        assertThat(run("", "types", "--config", write("word.yaml", "patches: [shipped]"))
                        .err())
                .contains("Write './shipped' for the folder");
        assertThat(run("", "types", "--config", write("path.yaml", "patches: [no-shipped, ./shipped]"))
                        .out())
                .contains("mine.json");
    }

    @Test
    void tellsOfADeleteThatSparedItsRootAndOfATimeThatWasReplaced() throws IOException {
        String newer = new String(Messages.json(Hive.table("d.t"), 5), UTF_8);
        String future = new String(Messages.json(Hive.table("d.u"), 17_900_000_000_000L), UTF_8);

        Result result = run("", "apply", write("a.jsonl", newer + "\n" + future), write("b.jsonl", DROP));

        assertThat(result.status()).isZero();
        assertThat(result.err().lines())
                .containsExactly(
                        "A delete left hive_table d.t@primary alone, which was written after it.",
                        "Messages whose time lay in the future, and was replaced by their partition's last one: 1. Check the sender's clock.");
    }

    private String minePatches() throws IOException {
        Path mine = Files.createDirectory(folder.resolve("mine"));
        Files.writeString(mine.resolve("mine.json"), """
                {"patches": [{"action": "SET_SERVICE_TYPE", "typeName": "hive_db", "serviceType": "mine"}]}
                """);
        return mine.toString();
    }

    private String write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text).toString();
    }

    private static Result run(String input, String... arguments) {
        return run(Map.of(), input, arguments);
    }

    private static Result run(Map<String, String> environment, String input, String... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = Topple.run(
                new Terminal(
                        new ByteArrayInputStream(input.getBytes(UTF_8)),
                        out,
                        new PrintStream(err, true, UTF_8),
                        environment),
                arguments);
        return new Result(status, out.toString(UTF_8), err.toString(UTF_8));
    }
}
