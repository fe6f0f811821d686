package dev.topple.operation;

import com.google.common.collect.Iterables;
import dev.topple.engine.Engine;
import dev.topple.engine.EngineSettings;
import dev.topple.graph.Clock;
import dev.topple.graph.Node;
import dev.topple.graph.TimeBound;
import dev.topple.model.command.Action;
import dev.topple.model.command.Document;
import dev.topple.model.entity.Deletion;
import dev.topple.model.entity.Entity;
import dev.topple.model.entity.EntityEvent;
import dev.topple.model.entity.Guid;
import dev.topple.model.hook.Draft;
import dev.topple.model.type.EntityType;
import dev.topple.order.Moment;
import dev.topple.rules.DeletePlanner;
import dev.topple.rules.Plan;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The commands that come with a backfill. */
final class Backfilling {
    private static final String RECONCILE_RULE = "reconcile";

    private Backfilling() {}

    /** An export may be old, so an import heeds tombstones for as long as they are sure to be stored: twice their age. */
    static Engine heedingOldTombstones(Engine engine) {
        EngineSettings usual = engine.settings();
        return new Engine(
                engine.rules(),
                new EngineSettings(
                        usual.deleteMode(),
                        usual.cascadeLimit(),
                        usual.stepSize(),
                        usual.tombstoneAge().multipliedBy(2),
                        usual.ignore()),
                engine.state());
    }

    /** A name that the import is late for keeps its guid too, so each is looked at afterwards. */
    static boolean importEntities(Action.Import imported, Job job, TimeBound bound) {
        Clock clock = job.state.clock();
        long time = job.command.time();
        if (clock.newestTombstone() > time
                && clock.latestTime(bound) - time
                        > job.tx.engine().settings().tombstoneAge().toMillis()) {
            throw new Job.Rejection("the export is from " + Instant.ofEpochMilli(time)
                    + ", and deletes since then may have been forgotten (after twice the tombstoneAge), so it could"
                    + " bring back dropped entities. Make a new export.");
        }
        job.tx.importEntities(imported.entities());
        for (Draft draft : Iterables.concat(
                imported.entities().entities(), imported.entities().referred().values())) {
            Guid given = Guid.parse(draft.guid());
            Node node = job.state.live(
                    draft.typeName(), String.valueOf(draft.attributes().get(EntityType.QUALIFIED_NAME)));
            if (given != null && node != null && !node.shell() && !node.guid().equals(given)) {
                job.note(
                        "keptOwnGuid",
                        node.typeName() + " " + node.name() + " is known already, as " + node.guid() + ".");
            }
        }
        return true;
    }

    /** The entities have no guids to keep, so an import of them is a plain upsert. */
    static boolean upsert(Action.Backfill backfill, Job job) {
        job.tx.importEntities(new Absence(job.tx.engine()).withHiddenColumns(backfill.entities(), backfill.links()));
        return true;
    }

    static boolean prune(Action.Prune prune, Job job, TimeBound bound) {
        Engine engine = job.tx.engine();
        Node root = job.state.live(prune.typeName(), prune.qualifiedName());
        if (root == null) {
            return true;
        }
        Moment read = new Moment(job.tx.stamp(), Moment.Kind.SPOOLED).within(bound);
        if (read.spares(root.stamp()) || !new Absence(engine).mayPrune(root, prune.links())) {
            job.count("spared", 1);
            return true;
        }
        Plan plan = new DeletePlanner(engine.rules(), job.state)
                .plan(List.of(root), true, read, engine.settings().cascadeLimit());
        if (job.tx.mergesShells(plan)) {
            return prune(prune, job, bound);
        }
        job.cascade =
                job.tx.delete(root, true, engine.settings().deleteMode(), plan).id();
        return true;
    }

    static boolean cover(Action.Cover cover, Job job) {
        job.count("recorded", new CoveredScopes(job.state).record(cover));
        return true;
    }

    /** The lost records may have created anything, so no earlier backfill is complete any more. */
    static boolean clearAlerts(Job job) {
        Alerts alerts = new Alerts(job.state);
        if (alerts.missesRecords()) {
            new CoveredScopes(job.state).forget(scope -> true);
            new Losses(job.state).forget();
        }
        job.count("cleared", alerts.clearAll());
        return true;
    }

    static boolean reconcile(Action.Reconcile reconcile, Job job) {
        Engine engine = job.tx.engine();
        Absence absence = new Absence(engine);
        List<Document> stale = new ArrayList<>();
        for (Document document : reconcile.documents()) {
            if (absence.of(document) == Absence.Verdict.STALE) {
                stale.add(document);
            } else {
                job.note("skipped", document.typeName() + " " + document.qualifiedName() + " is not known to be gone.");
            }
        }
        for (int i = 0; i < stale.size(); i++) {
            Document document = stale.get(i);
            String name = document.qualifiedName();
            job.tx.emit(
                    EntityEvent.Operation.ENTITY_DELETE,
                    job.command.id(),
                    i,
                    new Entity(
                            document.id(),
                            document.typeName(),
                            name,
                            true,
                            false,
                            Map.of(EntityType.QUALIFIED_NAME, name),
                            Map.of()),
                    new Deletion(
                            engine.settings().deleteMode(),
                            job.command.id(),
                            stale.size(),
                            0,
                            RECONCILE_RULE,
                            null,
                            null,
                            new Deletion.Root(document.id(), document.typeName(), name),
                            null,
                            engine.rules().fingerprint()));
        }
        job.count("emitted", stale.size());
        return true;
    }
}
