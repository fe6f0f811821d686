package dev.topple.example.processor;

import dev.topple.graph.QualifiedName;
import dev.topple.model.entity.Entity;
import dev.topple.rules.DeleteProcessor;

/**
 * Two things that a team may know and no model says. Each Hive table may have a twin named {@code _staging} that is
 * useless without it, and their search index keeps a profile for each table that no hook has heard of.
 */
public final class StagingProcessor implements DeleteProcessor {
    public StagingProcessor() {}

    @Override
    public void onDelete(Entity deleted, GraphView graph, Deletes deletes) {
        if (deleted.typeName().equals("hive_table")) {
            QualifiedName name = QualifiedName.of(deleted.qualifiedName());
            graph.find("hive_table", name.stem() + "_staging" + name.namespace())
                    .ifPresent(deletes::entity);
            // By guid, since the name may pass to another table.
            deletes.document("table_profile", "profile-" + deleted.guid());
        }
    }
}
