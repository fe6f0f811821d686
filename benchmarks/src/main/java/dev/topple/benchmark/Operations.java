package dev.topple.benchmark;

import static com.google.common.base.Preconditions.checkState;
import static dev.topple.fixtures.Messages.entity;
import static dev.topple.fixtures.Messages.ref;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableList;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.cli.Terminal;
import dev.topple.cli.Topple;
import dev.topple.fixtures.Hive;
import dev.topple.fixtures.Messages;
import dev.topple.model.hook.HookMessage;
import dev.topple.model.wire.HookWriter;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Times the operator's commands on graphs of awkward shapes, each at two sizes, to show that no cost outgrows its work. */
final class Operations {
    private static final Pattern CASCADE = Pattern.compile("\"cascade\" ?: ?\"([-0-9a-f]{36})\"");

    /** A root that takes about {@code size} entities with it. */
    private record Shape(
            String name, String rootType, String suffix, BiFunction<String, Integer, Stream<HookMessage>> messages) {}

    private static final ImmutableList<Shape> SHAPES = ImmutableList.of(
            new Shape(
                    "Tables of 20 columns", "hive_db", Hive.NAMESPACE, (root, size) -> tables(root, size / 22, 20, "")),
            new Shape(
                    "Tables of 10,000 columns",
                    "hive_db",
                    Hive.NAMESPACE,
                    (root, size) -> tables(root, Math.max(1, size / 10_000), 10_000, "")),
            new Shape(
                    "Names of 1,000 characters",
                    "hive_db",
                    Hive.NAMESPACE,
                    (root, size) -> tables(root, size / 22, 20, "n".repeat(1000))),
            new Shape(
                    "Tiny schemas of one catalog",
                    "trino_catalog",
                    "",
                    (root, size) -> IntStream.range(0, size)
                            .mapToObj(i -> Messages.upsert(entity(
                                    "trino_schema",
                                    root + ".s" + i,
                                    "name",
                                    "s" + i,
                                    "catalog",
                                    ref("trino_catalog", root))))),
            new Shape(
                    "One chain",
                    "ozone_key",
                    "",
                    (root, size) -> IntStream.range(0, size)
                            .mapToObj(i -> Messages.upsert(entity(
                                    "ozone_key",
                                    root + "/" + i,
                                    "name",
                                    "k",
                                    "parent",
                                    ref("ozone_key", i == 0 ? root : root + "/" + (i - 1)))))));

    private final Contestant topple;
    private final Results results;
    private final String url;
    private long time = Workload.LATEST - 100_000_000;
    private int roots;

    Operations(Contestant topple, Results results) {
        this.topple = topple;
        this.results = results;
        url = topple.process.await("Ready at (\\S+),");
    }

    void time(int size) {
        // Untimed, for the compiler's sake.
        row(SHAPES.get(0), size);
        results.note(
                "%n| Seconds | Entities | Ingest | Search | `explain` | `delete` | `explain --deleted` | `restore` | `republish` | `purge` |%n|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|");
        for (Shape shape : SHAPES) {
            for (int entities : List.of(size / 10, size)) {
                results.note(
                        "| %s | %,d | %s |",
                        shape.name(),
                        entities,
                        row(shape, entities).stream()
                                .map(seconds -> String.format(Locale.ROOT, "%.2f", seconds))
                                .collect(joining(" | ")));
            }
        }
    }

    /** Leaves the graph empty, so that the next republish has only its own shape to do. */
    @CanIgnoreReturnValue
    private List<Double> row(Shape shape, int size) {
        String stem = "root" + ++roots;
        String root = stem + shape.suffix();
        List<Double> seconds = new ArrayList<>();
        // An untimed marker first reads past the events of the last row.
        topple.run(List.of());
        seconds.add(topple.run(shape.messages()
                        .apply(stem, size)
                        .flatMap(message ->
                                HookWriter.records(Messages.json(message, ++time), HookWriter.MAX_RECORD_BYTES)
                                        .stream())
                        .toList())
                .seconds());
        Stopwatch clock = Stopwatch.createStarted();
        int status = HttpClient.newHttpClient()
                .sendAsync(
                        HttpRequest.newBuilder(URI.create(url + "/api/v1/entities?prefix=" + stem))
                                .build(),
                        HttpResponse.BodyHandlers.discarding())
                .join()
                .statusCode();
        checkState(status == 200, "The search answered %s", status);
        seconds.add(clock.elapsed().toNanos() / 1e9);
        command(seconds, "explain", shape.rootType(), root);
        String cascade = delete(seconds, shape, root);
        command(seconds, "explain", "--deleted", shape.rootType(), root);
        command(seconds, "restore", cascade);
        command(seconds, "republish");
        command(seconds, "purge", "--yes", delete(new ArrayList<>(), shape, root));
        return seconds;
    }

    private String delete(List<Double> seconds, Shape shape, String root) {
        return CASCADE.matcher(command(seconds, "delete", "--yes", "--format", "json", shape.rootType(), root))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }

    /** Runs it in this JVM, so the time leaves out the start of one. */
    @CanIgnoreReturnValue
    private String command(List<Double> seconds, String... words) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Stopwatch clock = Stopwatch.createStarted();
        int status = Topple.run(
                new Terminal(
                        InputStream.nullInputStream(),
                        out,
                        new PrintStream(out, true, UTF_8),
                        Map.of("TOPPLE_URL", url)),
                words);
        seconds.add(clock.elapsed().toNanos() / 1e9);
        checkState(status == 0, "%s failed: %s", List.of(words), out.toString(UTF_8));
        return out.toString(UTF_8);
    }

    private static Stream<HookMessage> tables(String database, int count, int width, String padding) {
        List<String> columns = IntStream.range(0, width).mapToObj(i -> "c" + i).toList();
        return Stream.concat(
                Stream.of(Hive.database(database)),
                IntStream.range(0, count).mapToObj(i -> Hive.table(database + "." + padding + "t" + i, columns)));
    }
}
