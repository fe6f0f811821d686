package dev.topple.cli;

import dev.topple.api.BatchView;
import dev.topple.api.Requests;
import dev.topple.api.Requests.Name;
import dev.topple.backfill.BackfillException;
import dev.topple.model.command.Scope;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The deletes of one backfill: first planned, then sent, and then looked for in the graph. */
final class PruneRun {
    final List<String> pruned = new ArrayList<>();
    final List<String> objections = new ArrayList<>();
    final List<String> notes = new ArrayList<>();

    /** The parts of the source that listed too little to be believed. */
    final List<Scope> doubted = new ArrayList<>();

    private final RemoteEstate estate;
    private final BackfillRun.Read read;
    private final boolean dryRun;
    private final boolean force;
    private final List<Name> going = new ArrayList<>();
    private int spared;

    PruneRun(RemoteEstate estate, BackfillRun.Read read, boolean dryRun, boolean force) {
        this.estate = estate;
        this.read = read;
        this.dryRun = dryRun;
        this.force = force;
    }

    /** Throws a {@link BackfillException} if the source seems to be the wrong one. */
    void planTables() {
        PrunePlan plan = PrunePlan.ofTables(estate, read.coverage(), read.source(), batch -> post(batch, true));
        String objection = force ? null : plan.objectionToAll();
        if (objection != null && !dryRun) {
            throw new BackfillException(objection + " Nothing was sent.");
        } else if (objection != null) {
            objections.add(objection);
        }
        adopt(plan);
    }

    void planColumns(List<BatchView.Unlisted> tables) {
        adopt(PrunePlan.ofColumns(tables, read.source(), batch -> post(batch, true)));
    }

    /** A dry run lists what is objected to as well, so that the operator can check it. */
    private void adopt(PrunePlan plan) {
        going.addAll(plan.going(force || dryRun));
        spared += plan.spared();
        if (!force) {
            plan.objections().forEach((part, objection) -> {
                doubted.add(part.members());
                objections.add(objection);
            });
        }
    }

    boolean isEmpty() {
        return going.isEmpty();
    }

    int spared() {
        return spared;
    }

    /** The service decides each delete again as it applies it, so only the graph can say what went. */
    void finish() {
        Set<Name> kept = new HashSet<>();
        if (!dryRun && !going.isEmpty()) {
            Batches.of(going.iterator()).forEachRemaining(batch -> {
                BatchView unused = post(batch, false);
            });
            estate.checkpoint();
            Batches.of(going.iterator())
                    .forEachRemaining(batch -> post(batch, true).live().forEach(place -> kept.add(batch.get(place))));
        }
        for (Name name : going) {
            if (kept.contains(name)) {
                notes.add(name.type() + " " + name.name()
                        + " is still live: it changed meanwhile, or its cascade is held.");
            } else {
                pruned.add(name.type() + " " + name.name());
            }
        }
    }

    private BatchView post(List<Name> batch, boolean trial) {
        return estate.post(
                new Requests.Prune(batch, read.time(), read.links()), trial, BatchView.class, "backfill", "prune");
    }
}
