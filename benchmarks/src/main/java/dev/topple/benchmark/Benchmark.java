package dev.topple.benchmark;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Stopwatch;
import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.math.Quantiles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.benchmark.Contestant.Run;
import dev.topple.benchmark.Results.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs each kind of work on the baseline and then on Topple, round after round, in processes that stay up. */
@Command(name = "benchmarks/run", mixinStandardHelpOptions = true, showDefaultValues = true)
public final class Benchmark implements Callable<Integer> {
    private static final String RATE = "%,.0f/s";
    private static final Row INGEST = new Row("Ingest, entities", RATE, "baseline", 0.5, true);
    private static final Row MIX = new Row("Mix, messages", RATE, "baseline", 0.4, true);
    private static final Row CASCADE = new Row("One cascade, deletes", RATE, "baseline's events", 0.5, true);
    private static final Row LATENCY = new Row("Drop of a table, p99", "%.0f ms", "baseline", 2.5, false);
    private static final Row CHILDREN = new Row("A child past the 50,000th", "%.0f µs", "past the 100th", 1.2, false);
    private static final Row REPLAY = new Row("`replay` of ingest, entities", RATE, "the service", 1, true);
    private static final Row START =
            new Row("`apply` on ten lines, beyond `java -version`", "%.2f s", "allowed", 1, false);

    enum Work {
        INGEST,
        MIX,
        CASCADE,
        LATENCY,
        CHILDREN,
        LARGE,
        REPLAY,
        START,
        COMMANDS
    }

    @Parameters(paramLabel = "WORK", description = "Any of ${COMPLETION-CANDIDATES}. By default, all.")
    Set<Work> work = EnumSet.allOf(Work.class);

    @Option(names = "--rounds")
    int rounds = 3;

    @Option(
            names = "--entities",
            description = "In one round of ingest, and in the cascade. The large graph has ten times as many.")
    int entities = 1_000_000;

    @Option(names = "--seed")
    long seed = 1;

    @Option(names = "--java-options", description = "For Topple and the baseline.")
    String javaOptions = "-Xmx1g";

    private final Results results = new Results();
    private final Supplier<Workload> workload = Suppliers.memoize(() -> new Workload(seed));
    private long live;
    private long written;
    private int databases;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Benchmark())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException {
        Path folder = Files.createTempDirectory("topple-benchmark");
        try (Child broker = Child.topple(
                folder.resolve("broker.log"),
                "-Xmx1g",
                List.of("broker", "--kafka-port", "0", "--data-dir", folder.toString()))) {
            String address = broker.await("ready at (\\S+)\\.");
            if (!Collections.disjoint(work, EnumSet.range(Work.INGEST, Work.LARGE))) {
                try (Contestant topple = Contestant.topple(address, "topple", folder, javaOptions);
                        Contestant baseline = Contestant.baseline(address, folder, topple)) {
                    compete(topple, baseline);
                    describeFootprint(topple, folder);
                }
            }
            if (work.contains(Work.REPLAY)) {
                timeReplay(address, folder);
            }
            if (work.contains(Work.COMMANDS)) {
                try (Contestant topple = Contestant.topple(address, "operated", folder, javaOptions)) {
                    new Operations(topple, results).time(entities / 10);
                }
            }
            if (work.contains(Work.START)) {
                timeStart(folder);
            }
        } finally {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        }
        results.print(System.out);
        return 0;
    }

    private void compete(Contestant topple, Contestant baseline) {
        Workload traffic = workload.get();
        // Untimed, for the compiler's sake. It also leaves the graph at its smaller size.
        for (Workload.Batch warmUp :
                List.of(traffic.databases(), traffic.ingest(entities), traffic.mix(entities / 10))) {
            baseline.run(warmUp.records);
            load(topple, warmUp);
        }
        for (int round = 0; round < rounds; round++) {
            double baselineRate = 0;
            if (work.contains(Work.INGEST) || work.contains(Work.CASCADE) || work.contains(Work.LARGE)) {
                Workload.Batch batch = traffic.ingest(entities);
                baselineRate = batch.entities / inTurn(topple, baseline, batch).seconds();
                results.add(INGEST, ingestRate(topple, batch), baselineRate);
            }
            if (work.contains(Work.MIX) || work.contains(Work.LARGE)) {
                Workload.Batch batch = traffic.mix(entities / 10);
                double reference =
                        batch.records.size() / inTurn(topple, baseline, batch).seconds();
                results.add(MIX, mixRate(topple, batch), reference);
            }
            if (work.contains(Work.CASCADE)) {
                results.add(CASCADE, cascadeRate(topple), baselineRate);
            }
            if (work.contains(Work.LATENCY)) {
                Map<String, byte[]> drops = traffic.drops(Math.min(1000, entities / 200));
                topple.awaitQuiet();
                double reference = p99(baseline.latencies(drops));
                results.add(LATENCY, p99(topple.latencies(drops)), reference);
            }
        }
        if (work.contains(Work.CHILDREN)) {
            timeChildren(topple);
        }
        if (work.contains(Work.LARGE)) {
            timeLargeGraph(topple);
        }
    }

    private static Run inTurn(Contestant topple, Contestant baseline, Workload.Batch batch) {
        topple.awaitQuiet();
        Run run = baseline.run(batch.records);
        checkState(
                run.events() == batch.entities,
                "The baseline emitted %s events for %s entities",
                run.events(),
                batch.entities);
        baseline.awaitQuiet();
        return run;
    }

    @CanIgnoreReturnValue
    private Run load(Contestant topple, Workload.Batch batch) {
        written += batch.entities;
        return topple.run(batch.records);
    }

    private double ingestRate(Contestant topple, Workload.Batch batch) {
        Run run = load(topple, batch);
        checkState(
                run.events() == batch.entities,
                "Topple emitted %s events for %s entities",
                run.events(),
                batch.entities);
        live += batch.entities;
        return batch.entities / run.seconds();
    }

    private double mixRate(Contestant topple, Workload.Batch batch) {
        return batch.records.size() / load(topple, batch).seconds();
    }

    private double cascadeRate(Contestant topple) {
        String database = "doomed" + ++databases;
        Workload.Batch batch = workload.get().fill(database, entities);
        load(topple, batch);
        Run run = topple.run(workload.get().dropDatabase(database).records);
        checkState(run.events() == batch.entities, "Topple deleted %s of %s entities", run.events(), batch.entities);
        return run.events() / run.seconds();
    }

    private void timeChildren(Contestant topple) {
        Workload traffic = workload.get();
        load(topple, traffic.children(List.of("crowded"), 50_000));
        for (int round = 0; round < rounds; round++) {
            List<String> parents =
                    Stream.generate(() -> "roomy" + ++databases).limit(400).toList();
            load(topple, traffic.children(parents, 100));
            double reference = load(topple, traffic.children(parents, 100)).seconds();
            results.add(
                    CHILDREN,
                    load(topple, traffic.children(List.of("crowded"), 40_000)).seconds() * 1e6 / 40_000,
                    reference * 1e6 / 40_000);
        }
    }

    private void timeLargeGraph(Contestant topple) {
        while (live + entities < 10L * entities) {
            ingestRate(topple, workload.get().ingest(entities));
        }
        for (int round = 0; round < rounds; round++) {
            results.add(large(INGEST), ingestRate(topple, workload.get().ingest(entities)), results.figure(INGEST));
            results.add(large(MIX), mixRate(topple, workload.get().mix(entities / 10)), results.figure(MIX));
            if (work.contains(Work.CASCADE)) {
                results.add(large(CASCADE), cascadeRate(topple), results.figure(CASCADE));
            }
        }
    }

    private static Row large(Row row) {
        return new Row(row.work() + ", on the large graph", RATE, "the small graph", 0.7, true);
    }

    /** A fresh service takes in the traffic, and its journal is then replayed to topics. The replay's time includes its start. */
    private void timeReplay(String address, Path folder) {
        try (Contestant topple = Contestant.topple(address, "replayed", folder, javaOptions)) {
            Workload traffic = new Workload(seed);
            topple.run(traffic.databases().records);
            double seconds = 0;
            long events = 0;
            for (int i = 0; i < 2; i++) {
                Run run = topple.run(traffic.ingest(entities).records);
                seconds += run.seconds();
                events += run.events();
            }
            for (int round = 0; round < rounds; round++) {
                topple.awaitQuiet();
                Stopwatch clock = Stopwatch.createStarted();
                Child.topple(
                                folder.resolve("replay.log"),
                                javaOptions,
                                Contestant.arguments(
                                        address, "replayed", "replay", "--output-prefix", "again" + round + "."))
                        .awaitSuccess();
                results.add(REPLAY, events / (clock.elapsed().toNanos() / 1e9), events / seconds);
            }
        }
    }

    private void describeFootprint(Contestant topple, Path folder) throws IOException {
        topple.awaitQuiet();
        results.note(
                "Topple's peak resident memory: %,d MiB, with %s.",
                topple.process.peakResidentBytes() >> 20, javaOptions);
        results.note(
                "Bytes on disk for each of the %,d entities sent: state %d, changelog %d before compaction, journal %d, entities topic %d.",
                written,
                size(folder.resolve("topple")) / written,
                partitionSize(folder, topple.cluster.changelog()) / written,
                partitionSize(folder, topple.cluster.topics().journal()) / written,
                partitionSize(folder, topple.cluster.topics().entities()) / written);
    }

    private static long partitionSize(Path folder, String topic) throws IOException {
        return size(folder.resolve("kafka").resolve(topic + "-0"));
    }

    /** Kafka's indexes are left out: they are sparse files, and tiny once they are closed. */
    private static long size(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file ->
                            Files.isRegularFile(file) && !file.toString().endsWith("index"))
                    .mapToLong(file -> file.toFile().length())
                    .sum();
        }
    }

    private void timeStart(Path folder) throws IOException {
        Path file = folder.resolve("ten.jsonl");
        Workload traffic = new Workload(seed);
        Files.write(
                file, Lists.transform(traffic.ingest(300).records.subList(0, 10), record -> new String(record, UTF_8)));
        for (int round = 0; round < 3 * rounds; round++) {
            double java = seconds(folder, Child.tool("java"), "-version");
            results.add(START, seconds(folder, Child.LAUNCHER.toString(), "apply", file.toString()) - java, 1);
        }
    }

    private static double seconds(Path folder, String... command) {
        Stopwatch clock = Stopwatch.createStarted();
        new Child(folder.resolve("command.log"), "", List.of(command)).awaitSuccess();
        return clock.elapsed().toNanos() / 1e9;
    }

    private static double p99(double[] seconds) {
        return Quantiles.percentiles().index(99).compute(seconds) * 1000;
    }
}
