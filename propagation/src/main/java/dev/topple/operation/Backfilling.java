package dev.topple.operation;

import com.google.common.collect.Iterables;
import dev.topple.engine.Engine;
import dev.topple.graph.Node;
import dev.topple.model.command.Action;
import dev.topple.model.command.Document;
import dev.topple.model.entity.Deletion;
import dev.topple.model.entity.Entity;
import dev.topple.model.entity.EntityEvent;
import dev.topple.model.entity.Guid;
import dev.topple.model.hook.Draft;
import dev.topple.model.type.EntityType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The commands that come with a backfill. */
final class Backfilling {
    private static final String RECONCILE_RULE = "reconcile";

    private Backfilling() {}

    /** A name that the import is late for keeps its guid too, so each is looked at afterwards. */
    static boolean importEntities(Action.Import imported, Job job) {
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

    static boolean cover(Action.Cover cover, Job job) {
        job.count("recorded", new CoveredScopes(job.state).record(cover));
        return true;
    }

    /** The lost records may have created anything, so no earlier backfill is complete any more. */
    static boolean clearAlerts(Job job) {
        Alerts alerts = new Alerts(job.state);
        if (alerts.missesRecords()) {
            new CoveredScopes(job.state).forget();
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
