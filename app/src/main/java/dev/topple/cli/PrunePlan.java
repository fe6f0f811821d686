package dev.topple.cli;

import dev.topple.api.BatchView;
import dev.topple.api.EntityView;
import dev.topple.backfill.Coverage;
import dev.topple.model.command.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the graph has and a source has not.
 *
 * @param going those that a prune would delete, containers first
 * @param spared how many others are missing from the source
 * @param tables how many live tables the read covers
 */
record PrunePlan(List<EntityView> going, int spared, int tables) {
    private static final int MAX_PERCENT = 20;

    static PrunePlan of(RemoteEstate estate, Coverage coverage, Function<List<EntityView>, BatchView> trial) {
        List<EntityView> missing = new ArrayList<>();
        AtomicInteger tables = new AtomicInteger();
        for (Scope scope : coverage.complete()) {
            estate.list(scope, entity -> {
                if (scope.contains(entity.typeName(), entity.name())
                        && coverage.covers(entity.typeName(), entity.name())) {
                    tables.addAndGet(isTable(entity) ? 1 : 0);
                    if (coverage.isGone(entity.typeName(), entity.name())) {
                        missing.add(entity);
                    }
                }
            });
        }
        List<EntityView> going = new ArrayList<>();
        Batches.of(missing.iterator())
                .forEachRemaining(batch -> trial.apply(batch).changed().forEach(place -> going.add(batch.get(place))));
        return new PrunePlan(going, missing.size() - going.size(), tables.get());
    }

    /** Null unless so many tables would go that the source is more likely the wrong one. */
    @Nullable
    String objection() {
        long lost = going.stream().filter(PrunePlan::isTable).count();
        return 100 * lost <= (long) MAX_PERCENT * tables
                ? null
                : "Cannot prune: " + lost + " of " + tables + " tables would go, which is more than " + MAX_PERCENT
                        + "%. Check the source, list them with --dry-run, and give --force if that is right.";
    }

    private static boolean isTable(EntityView entity) {
        return entity.typeName().endsWith("_table") && !entity.incomplete();
    }
}
