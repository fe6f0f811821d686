package dev.topple.cli;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.api.BatchView;
import dev.topple.api.CommandView;
import dev.topple.api.EntityView;
import dev.topple.api.Requests;
import dev.topple.backfill.BackfillException;
import dev.topple.backfill.Coverage;
import dev.topple.model.command.Action;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Brings an estate in line with one finished read. The first write is a checkpoint, which proves that the graph is as
 * far as the group's offsets say. A run that finds nothing to change writes nothing at all.
 */
final class BackfillRun {
    /**
     * @param time that of every message
     * @param links from a Trino catalog to the namespace of its Hive sources
     */
    record Read(long time, boolean keepGuids, Map<String, String> links, Coverage coverage) {}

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
    private PrunePlan plan = new PrunePlan(List.of(), 0, 0);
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
        plan = PrunePlan.of(estate, read.coverage(), batch -> prune(batch, true));
        String objection = force ? null : plan.objection();
        if (objection != null && dryRun) {
            notes.add(objection);
        } else if (objection != null) {
            throw new BackfillException(objection + " Nothing was sent.");
        } else if (!dryRun && !writing && !plan.going().isEmpty()) {
            startWriting();
            planPrune(force);
        }
    }

    void send(Iterator<String> lines) {
        Batches.of(lines).forEachRemaining(this::sendBatch);
        if (writing) {
            Batches.of(plan.going().iterator()).forEachRemaining(batch -> prune(batch, false));
            estate.checkpoint();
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
        failures.addAll(view.refusals());
        refused |= !view.refusals().isEmpty();
    }

    /** Clears the alerts, if there are any and none has come since these. */
    void clear(List<String> alerts) {
        if (!dryRun && failures.isEmpty() && !alerts.isEmpty() && alerts.equals(estate.alerts())) {
            estate.command(Map.of(), "alerts", "clear");
            notes.add("Cleared the alerts of records that expired unread.");
        }
    }

    /** Records what is complete now, unless that is on record already. */
    void cover() {
        Action.Cover cover =
                new Action.Cover(read.coverage().complete(), read.coverage().unread(), read.links());
        if (!dryRun
                && !refused
                && estate.post(cover, true, CommandView.class, "backfill", "cover")
                                .counts()
                                .getOrDefault("recorded", 0L)
                        > 0) {
            estate.command(cover, "backfill", "cover");
        }
    }

    Report report() {
        List<String> pruned = plan.going().stream()
                .map(entity -> entity.typeName() + " " + entity.name())
                .toList();
        return new Report(dryRun, messages, changed, pruned, plan.spared(), notes, failures);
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

    @CanIgnoreReturnValue
    private BatchView prune(List<EntityView> batch, boolean trial) {
        List<Requests.Name> names =
                Lists.transform(batch, entity -> new Requests.Name(entity.typeName(), entity.name()));
        return estate.post(
                new Requests.Prune(names, read.time(), read.links()), trial, BatchView.class, "backfill", "prune");
    }
}
