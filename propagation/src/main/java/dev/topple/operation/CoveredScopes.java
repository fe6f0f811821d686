package dev.topple.operation;

import com.google.common.base.Suppliers;
import com.google.common.collect.Streams;
import dev.topple.graph.GraphState;
import dev.topple.model.command.Action;
import dev.topple.model.command.Scope;
import dev.topple.storage.Decoder;
import dev.topple.storage.Encoder;
import dev.topple.storage.Row;
import dev.topple.storage.Rows;
import dev.topple.storage.Space;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The scopes that a backfill has sent in full. Within them, the source has no name that the graph lacks.
 *
 * <pre>COVERED_SCOPES    type | suffix | prefix    the Hive namespace behind it? | the prefix of each hole</pre>
 */
final class CoveredScopes {
    /** @param hive the namespace of a Trino catalog's sources */
    record Covered(Scope scope, @Nullable String hive, List<Scope> holes) {
        boolean hasHoleAt(String typeName, String name) {
            return holes.stream().anyMatch(hole -> hole.contains(typeName, name));
        }
    }

    private final Rows rows;
    private final Supplier<List<Covered>> all;

    CoveredScopes(GraphState state) {
        rows = state.rows();
        all = Suppliers.memoize(() -> Streams.stream(rows.scan(Space.COVERED_SCOPES.group(), Rows.ALL))
                .map(CoveredScopes::read)
                .toList());
    }

    /** A hole in one scope outweighs another scope, which an earlier and narrower run may have recorded. */
    Optional<Covered> around(String typeName, String name) {
        List<Covered> around = all.get().stream()
                .filter(covered -> covered.scope().contains(typeName, name))
                .toList();
        return around.stream().anyMatch(covered -> covered.hasHoleAt(typeName, name))
                ? Optional.empty()
                : around.stream().findFirst();
    }

    /** Returns how many scopes were not recorded just so before. */
    int record(Action.Cover cover) {
        int changed = 0;
        for (Scope scope : cover.complete()) {
            Encoder value =
                    new Encoder(32).optional(cover.links().get(scope.prefix().replaceFirst("\\.$", "")), Encoder::text);
            List<String> holes = cover.unread().stream()
                    .filter(scope::overlaps)
                    .map(Scope::prefix)
                    .sorted()
                    .toList();
            value.number(holes.size());
            holes.forEach(value::text);
            byte[] key = new Encoder(64)
                    .text(scope.typeName())
                    .text(scope.suffix())
                    .text(scope.prefix())
                    .done();
            if (!Arrays.equals(rows.get(Space.COVERED_SCOPES.group(), key), value.done())) {
                rows.put(Space.COVERED_SCOPES.group(), key, value.done());
                changed++;
            }
        }
        return changed;
    }

    void forget(Predicate<Scope> chosen) {
        rows.scan(Space.COVERED_SCOPES.group(), Rows.ALL).forEachRemaining(row -> {
            if (chosen.test(read(row).scope())) {
                rows.remove(Space.COVERED_SCOPES.group(), row.key());
            }
        });
    }

    private static Covered read(Row row) {
        Decoder key = new Decoder(row.key());
        String typeName = key.text();
        String suffix = key.text();
        Decoder value = new Decoder(row.value());
        return new Covered(
                new Scope(typeName, key.text(), suffix),
                value.optional(Decoder::text),
                Stream.generate(() -> new Scope(typeName, value.text(), suffix))
                        .limit(value.length())
                        .toList());
    }
}
