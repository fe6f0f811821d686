package dev.topple.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import dev.topple.api.ApiClient;
import dev.topple.backfill.BackfillException;
import dev.topple.backfill.BackfillSource;
import dev.topple.backfill.Coverage;
import dev.topple.files.JsonLines;
import dev.topple.files.Spool;
import dev.topple.model.command.Action;
import dev.topple.model.command.Command;
import dev.topple.model.hook.HookMessage;
import dev.topple.model.hook.Notification;
import dev.topple.model.wire.CommandFormat;
import dev.topple.model.wire.HookWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Reads a source to its end, and only then writes it to a file or sends what differs to the service. */
abstract class SourceCommand extends RemoteCommand {
    private static final String USER = "backfill";

    /**
     * What one run is to do.
     *
     * @param time that of every message
     * @param wholeNamespace the Hive namespace that the run prunes in full, which makes up for its lost hook records
     */
    record Job(
            BackfillSource source,
            long time,
            boolean keepGuids,
            Map<String, String> links,
            boolean prune,
            boolean force,
            @Nullable String wholeNamespace) {}

    @Option(
            names = "--output",
            paramLabel = "FILE",
            order = 20,
            description = "Write every message here, or to -, and leave the service alone.")
    @Nullable
    Path output;

    @Option(names = "--dry-run", order = 21, description = "Say what would change, and send nothing.")
    boolean dryRun;

    final int backfill(Job job, ApiClient api, Terminal terminal) throws IOException {
        expect(output == null || !dryRun, "--output sends nothing, so it takes no --dry-run");
        try (Spool spool = new Spool()) {
            return output == null
                    ? send(job, spool, new RemoteEstate(api, estate, terminal), terminal)
                    : write(job, spool, output, terminal);
        } catch (BackfillException e) {
            terminal.tell(String.valueOf(e.getMessage()));
            return FAILED;
        }
    }

    private static int write(Job job, Spool spool, Path file, Terminal terminal) throws IOException {
        Coverage coverage = job.source()
                .read(upsert -> spool.add(
                        job.keepGuids()
                                ? CommandFormat.write(Command.of(USER, job.time(), new Action.Import(upsert)))
                                : envelope(job, job.source().forFile(upsert))));
        Iterator<String> lines = spool.read();
        try (JsonLines out = file.toString().equals("-") ? terminal.json() : JsonLines.to(file)) {
            lines.forEachRemaining(line -> out.write(line.getBytes(UTF_8)));
        }
        return finish(coverage, coverage.failures(), terminal);
    }

    private int send(Job job, Spool spool, RemoteEstate target, Terminal terminal) throws IOException {
        String losses = target.losses();
        Coverage coverage = job.source().read(upsert -> spool.add(envelope(job, upsert)));
        target.catchUp();
        BackfillRun run = new BackfillRun(
                target, new BackfillRun.Read(job.time(), job.keepGuids(), job.links(), job.source(), coverage), dryRun);
        if (job.prune()) {
            run.planPrune(job.force());
        }
        run.send(spool.read());
        run.cover();
        if (job.wholeNamespace() != null && losses != null) {
            run.makeUp(job.wholeNamespace(), losses);
        }
        BackfillRun.Report report = run.report();
        show(report, terminal, () -> print(report, job.prune(), terminal));
        return finish(coverage, report.failures(), terminal);
    }

    private static void print(BackfillRun.Report report, boolean prune, Terminal terminal) {
        terminal.print((report.dryRun() ? "Dry run: " : "Done: ") + report.read() + " read, " + report.changed()
                + (report.dryRun() ? " to send" : " sent")
                + (prune ? ", " + report.pruned().size() + (report.dryRun() ? " to prune." : " pruned.") : "."));
        Iterables.concat(report.pruned(), report.notes()).forEach(line -> terminal.print("  " + line));
        if (report.spared() > 0) {
            terminal.print(
                    "Spared " + report.spared()
                            + " that the source does not list: newer than the read, temporary, perhaps hidden, or an alias of what Hive may still have.");
        }
    }

    private static int finish(Coverage coverage, List<String> failures, Terminal terminal) {
        coverage.omitted().forEachEntry((what, count) -> terminal.tell("Left out " + what + ": " + count + "."));
        failures.forEach(terminal::tell);
        return failures.isEmpty() ? DONE : FAILED;
    }

    private static byte[] envelope(Job job, HookMessage.Upsert upsert) {
        return HookWriter.write(new Notification("ENTITY_CREATE_V2", USER, job.time(), true, upsert));
    }
}
