package dev.topple.cli;

import com.google.common.collect.Lists;
import dev.topple.api.BatchView;
import dev.topple.api.EntityView;
import dev.topple.api.Requests.Name;
import dev.topple.backfill.BackfillSource;
import dev.topple.backfill.Coverage;
import dev.topple.cli.PruneGuard.Level;
import dev.topple.cli.PruneGuard.Part;
import dev.topple.graph.QualifiedName;
import dev.topple.model.command.Scope;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Works out which of the names that a source does not list may be deleted. A name must pass three tests:
 *
 * <ol>
 *   <li>The service would delete it: it is not newer than the read, not temporary, and no alias of something live.
 *   <li>The source confirms that it is gone, and not just hidden.
 *   <li>No {@link PruneGuard} objects to what its catalog, schema, database or table would lose.
 * </ol>
 */
final class PrunePlan {
    private static final String COLUMN = "trino_column";

    /**
     * A name that the source does not list.
     *
     * @param parts the guarded parts that it lies in, or is
     * @param countedIn those of the parts whose guards count it
     */
    private record Missing(String type, String name, List<Part> parts, List<Part> countedIn) {
        boolean isContainer() {
            return !type.equals(COLUMN) && !isTable(type);
        }

        Name asName() {
            return new Name(type, name);
        }
    }

    private final BackfillSource source;
    private final Function<List<Name>, BatchView> trial;
    private final PruneGuard whole = new PruneGuard(Level.READ);
    private final Map<Part, PruneGuard> guards = new LinkedHashMap<>();
    private final List<Missing> missing = new ArrayList<>();
    private List<Missing> gone = List.of();

    private PrunePlan(BackfillSource source, Function<List<Name>, BatchView> trial) {
        this.source = source;
        this.trial = trial;
    }

    /** For the databases, schemas and tables within what the read covers. */
    static PrunePlan ofTables(
            RemoteEstate estate, Coverage coverage, BackfillSource source, Function<List<Name>, BatchView> trial) {
        PrunePlan plan = new PrunePlan(source, trial);
        for (Scope scope : coverage.complete()) {
            estate.list(scope, entity -> {
                String type = entity.typeName();
                if (scope.contains(type, entity.name()) && coverage.covers(type, entity.name())) {
                    plan.add(entity, scope, !coverage.isGone(type, entity.name()));
                }
            });
        }
        plan.judge();
        return plan;
    }

    /** For the columns that Trino left out of its tables' lists. */
    static PrunePlan ofColumns(
            List<BatchView.Unlisted> tables, BackfillSource source, Function<List<Name>, BatchView> trial) {
        PrunePlan plan = new PrunePlan(source, trial);
        for (BatchView.Unlisted table : tables) {
            QualifiedName name = QualifiedName.of(table.table());
            Part part = new Part(Level.TABLE, new Scope(COLUMN, name.stem() + ".", name.namespace()));
            plan.guard(part)
                    .count(table.known(), table.known() - table.columns().size());
            table.columns()
                    .forEach(column -> plan.missing.add(new Missing(COLUMN, column, List.of(part), List.of(part))));
        }
        plan.judge();
        return plan;
    }

    private void add(EntityView entity, Scope scope, boolean listed) {
        List<Part> parts = new ArrayList<>(partsAround(scope, entity.name()));
        List<Part> countedIn = List.of();
        if (entity.typeName().equals("trino_schema")) {
            countedIn = List.of(new Part(Level.CATALOG_SCHEMAS, scope));
            parts.addAll(0, countedIn);
        } else if (isTable(entity.typeName()) && !entity.incomplete()) {
            countedIn = parts;
            whole.count(1, listed ? 1 : 0);
        }
        countedIn.forEach(part -> guard(part).count(1, listed ? 1 : 0));
        if (!listed) {
            missing.add(new Missing(entity.typeName(), entity.name(), parts, countedIn));
        }
    }

    /** A schema whose name has a dot is counted with the schema that is named by its first part. */
    private static List<Part> partsAround(Scope scope, String name) {
        boolean trino = scope.typeName().startsWith("trino_");
        String stem = name.substring(0, name.length() - scope.suffix().length()) + ".";
        String container =
                stem.substring(0, stem.indexOf('.', trino ? scope.prefix().length() : 0) + 1);
        return trino
                ? List.of(
                        new Part(Level.CATALOG, new Scope("trino_table", scope.prefix(), scope.suffix())),
                        new Part(Level.SCHEMA, new Scope("trino_table", container, scope.suffix())))
                : List.of(new Part(Level.DATABASE, new Scope("hive_table", container, scope.suffix())));
    }

    private void judge() {
        List<Missing> allowed = new ArrayList<>();
        Batches.of(missing.iterator())
                .forEachRemaining(batch -> trial.apply(Lists.transform(batch, Missing::asName))
                        .changed()
                        .forEach(place -> allowed.add(batch.get(place))));
        Set<Missing> confirmed = new HashSet<>(source.confirmGone(allowed, Missing::type, Missing::name));
        // A container would take its tables with it, so it stays if the source may still have one of them.
        Set<Part> inhabited = new HashSet<>();
        allowed.stream().filter(each -> !confirmed.contains(each)).forEach(each -> inhabited.add(innermost(each)));
        gone = allowed.stream()
                .filter(each ->
                        confirmed.contains(each) && !(each.isContainer() && inhabited.contains(innermost(each))))
                .toList();
        for (Missing each : gone) {
            each.countedIn().forEach(part -> guard(part).lose());
            if (isTable(each.type()) && !each.countedIn().isEmpty()) {
                whole.lose();
            }
        }
    }

    /** Null unless so many tables would go that the source is more likely the wrong one. */
    @Nullable
    String objectionToAll() {
        return whole.objection("this source");
    }

    /** The parts that would lose too much, each with the reason. Nothing in them goes without {@code --force}. */
    Map<Part, String> objections() {
        Map<Part, String> objections = new LinkedHashMap<>();
        guards.forEach((part, guard) -> objections.compute(part, (key, none) -> guard.objection(part.describe())));
        return objections;
    }

    /** What is to be deleted, containers first. */
    List<Name> going(boolean force) {
        Predicate<Part> held = force ? part -> false : objections()::containsKey;
        return gone.stream()
                .filter(each -> each.parts().stream().noneMatch(held))
                .map(Missing::asName)
                .toList();
    }

    /** How many names the source does not list, and yet may have. */
    int spared() {
        return missing.size() - gone.size();
    }

    private PruneGuard guard(Part part) {
        return guards.computeIfAbsent(part, key -> new PruneGuard(key.level()));
    }

    private static Part innermost(Missing missing) {
        return missing.parts().get(missing.parts().size() - 1);
    }

    private static boolean isTable(String type) {
        return type.endsWith("_table");
    }
}
