package dev.topple.backfill;

import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.ImmutableSetMultimap;
import dev.topple.model.command.Scope;
import java.util.ArrayList;
import java.util.List;

/**
 * What a read proves about its source. To prune, list the stored names in each {@link #complete} scope and ask
 * {@link #isGone}. Columns are in no scope, since each table has a list of them.
 *
 * @param complete scopes that were listed in full, apart from {@code unread}; no two overlap
 * @param unread holes in those scopes, of which nothing is known
 * @param seen by type, the qualified names of the containers and tables that the source has
 * @param failures each part that could not be read, as a sentence
 * @param omitted how often something was left out on purpose, by a plural description of it
 */
public record Coverage(
        List<Scope> complete,
        List<Scope> unread,
        ImmutableSetMultimap<String, String> seen,
        List<String> failures,
        ImmutableMultiset<String> omitted) {
    public Coverage {
        complete = List.copyOf(complete);
        unread = List.copyOf(unread);
        failures = List.copyOf(failures);
    }

    /** True if the read would have seen this name, had the source had it. */
    public boolean covers(String typeName, String qualifiedName) {
        return complete.stream().anyMatch(scope -> scope.contains(typeName, qualifiedName))
                && unread.stream().noneMatch(scope -> scope.contains(typeName, qualifiedName));
    }

    /** True if the read covers this name and did not see it. {@link BackfillSource#confirmGone} has the last word. */
    public boolean isGone(String typeName, String qualifiedName) {
        return !seen.containsEntry(typeName, qualifiedName) && covers(typeName, qualifiedName);
    }

    /** Collects findings during a read. Not for several threads. */
    public static final class Builder {
        private final List<Scope> complete = new ArrayList<>();
        private final List<Scope> unread = new ArrayList<>();
        private final ImmutableSetMultimap.Builder<String, String> seen = ImmutableSetMultimap.builder();
        private final List<String> failures = new ArrayList<>();
        private final ImmutableMultiset.Builder<String> omitted = ImmutableMultiset.builder();

        public void complete(Scope scope) {
            complete.add(scope);
        }

        public void unread(Scope scope) {
            unread.add(scope);
        }

        public void saw(String typeName, String qualifiedName) {
            seen.put(typeName, qualifiedName);
        }

        public void failed(String failure) {
            failures.add(failure);
        }

        public void omitted(String description) {
            omitted.add(description);
        }

        public Coverage build() {
            return new Coverage(complete, unread, seen.build(), failures, omitted.build());
        }
    }
}
