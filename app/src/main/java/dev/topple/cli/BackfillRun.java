package dev.topple.cli;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.api.BatchView;
import dev.topple.api.CommandView;
import dev.topple.api.Requests;
import dev.topple.backfill.BackfillSource;
import dev.topple.backfill.Coverage;
import dev.topple.model.command.Action;
import dev.topple.model.command.Scope;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Brings an estate in line with one finished read. The first write is a checkpoint, which proves that the graph is as
 * far as the group's offsets say. A run that finds nothing to change writes nothing at all.
 */
final class BackfillRun {
    /**
     * @param time that of every message
     * @param links from a Trino catalog to the namespace of its Hive sources
     */
    record Read(long time, boolean keepGuids, Map<String, String> links, BackfillSource source, Coverage coverage) {}

    /** @param pruned as {@code TYPE NAME} */
    record Report(
            boolean dryRun,
            long read,
            long changed,
            List<String> pruned,
            int spared,
            List<String> notes,
            List<String> failures) {}

    private final RemoteEstate estate;
    private final Read read;
    private final boolean dryRun;
    private final List<String> notes = new ArrayList<>();
    private final List<String> failures;
    private final List<BatchView.Unlisted> unlisted = new ArrayList<>();
    private @Nullable PruneRun prune;
    private boolean writing;
    private boolean refused;
    private long messages;
    private long changed;

    BackfillRun(RemoteEstate estate, Read read, boolean dryRun) {
        this.estate = estate;
        this.read = read;
        this.dryRun = dryRun;
        failures = new ArrayList<>(read.coverage().failures());
    }

    /** Comes before {@link #send}, so that the tables of a wrong source do not count towards the limit. */
    void planPrune(boolean force) {
        prune = new PruneRun(estate, read, dryRun, force);
        prune.planTables();
        if (!dryRun && !writing && !prune.isEmpty()) {
            startWriting();
            planPrune(force);
        }
    }

    void send(Iterator<String> lines) {
        Batches.of(lines).forEachRemaining(this::sendBatch);
        if (writing) {
            estate.checkpoint();
        }
        if (prune != null) {
            prune.planColumns(unlisted);
            prune.finish();
            notes.addAll(prune.notes);
            (dryRun ? notes : failures).addAll(prune.objections);
        }
    }

    private void sendBatch(List<String> batch) {
        BatchView view = upsert(batch, !writing);
        Set<Integer> sent = new HashSet<>(view.changed());
        // A message may have been refused for want of an earlier one that is still on its way.
        if (writing ? !view.refusals().isEmpty() : (!dryRun && !view.changed().isEmpty())) {
            startWriting();
            view = upsert(batch, false);
            sent.addAll(view.changed());
        }
        messages += batch.size();
        changed += sent.size();
        notes.addAll(view.notes());
        unlisted.addAll(view.unlisted());
        failures.addAll(view.refusals());
        refused |= !view.refusals().isEmpty();
    }

    /** Records what is complete now, unless that is on record already. */
    void cover() {
        List<Scope> unread = new ArrayList<>(read.coverage().unread());
        if (prune != null) {
            unread.addAll(prune.doubted);
        }
        if (!dryRun && !refused) {
            sendIfItChanges(new Action.Cover(read.coverage().complete(), unread, read.links()), "cover");
        }
    }

    /** Tells the service that the namespace is right again, despite the losses that it had before the read. */
    void makeUp(String namespace, String losses) {
        if (!dryRun && failures.isEmpty()) {
            CommandView outcome = sendIfItChanges(
                    new Action.MakeUp(namespace, List.copyOf(estate.hiveNamespaces()), losses), "make-up");
            notes.addAll(outcome.notes());
            if (outcome.counts().containsKey("cleared")) {
                notes.add("Cleared the alerts of lost records.");
            }
        }
    }

    @CanIgnoreReturnValue
    private CommandView sendIfItChanges(Action action, String path) {
        CommandView trial = estate.post(action, true, CommandView.class, "backfill", path);
        boolean changes = Stream.of("recorded", "cleared")
                .anyMatch(count -> trial.counts().getOrDefault(count, 0L) > 0);
        return changes ? estate.command(action, "backfill", path) : trial;
    }

    Report report() {
        if (prune == null) {
            int columns =
                    unlisted.stream().mapToInt(table -> table.columns().size()).sum();
            return new Report(dryRun, messages, changed, List.of(), columns, notes, failures);
        }
        return new Report(dryRun, messages, changed, prune.pruned, prune.spared(), notes, failures);
    }

    private void startWriting() {
        estate.checkpoint();
        writing = true;
    }

    private BatchView upsert(List<String> batch, boolean trial) {
        return estate.post(
                new Requests.Backfill(batch, read.keepGuids(), read.links()),
                trial,
                BatchView.class,
                "backfill",
                "messages");
    }
}
