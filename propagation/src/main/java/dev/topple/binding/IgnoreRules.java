package dev.topple.binding;

import com.google.common.collect.ImmutableSet;
import dev.topple.model.hook.Reference;
import dev.topple.model.type.End;
import dev.topple.model.type.EntityType;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Leaves Hive's scratch tables, and names that the settings list, out of creates and full updates. */
public final class IgnoreRules {
    private static final String DUMMY_DATABASE = "_dummy_database";
    private static final String DUMMY_TABLE = "_dummy_table";
    private static final String VALUES_TABLE = "values__tmp__table__";
    private static final ImmutableSet<String> HIVE_OBJECTS = ImmutableSet.of(
            "hive_db", "hive_db_ddl", "hive_table", "hive_table_ddl", "hive_column", "hive_storagedesc");

    private final List<Pattern> patterns;

    /** Each pattern must match a whole name. */
    public IgnoreRules(List<Pattern> patterns) {
        this.patterns = List.copyOf(patterns);
    }

    /** Ignored are the entities with such a name, a process left without inputs or outputs, and all that these own. */
    public Set<Write> ignored(List<Write> writes) {
        Set<Write> ignored = new HashSet<>();
        boolean any = false;
        for (Write write : writes) {
            if (!write.isPartial()
                    && write.name() != null
                    && ignores(write.type().name(), write.name())) {
                ignored.add(write);
            }
            for (Relation relation : write.relations()) {
                for (Target target : relation.targets()) {
                    any |= ignoresName(target);
                }
            }
        }
        if (!any && ignored.isEmpty()) {
            return ignored;
        }
        Predicate<Target> isIgnored = target -> ignoresName(target) || ignored.contains(target.write());
        Ownership.spread(writes, ignored);
        for (Write write : writes) {
            for (Relation relation : write.relations()) {
                boolean vital = relation.ends().get(0).is(End.Trait.OWNED)
                        || (write.type().isA("Process")
                                && List.of("inputs", "outputs").contains(relation.name()));
                if (vital
                        && !write.isPartial()
                        && !relation.targets().isEmpty()
                        && relation.targets().stream().allMatch(isIgnored)) {
                    ignored.add(write);
                }
            }
        }
        Ownership.spread(writes, ignored);
        return ignored;
    }

    /** Whether a reference by name is to something ignored. */
    public boolean ignoresName(Target target) {
        Reference reference = target.reference();
        return target.write() == null
                && reference.typeName() != null
                && reference.uniqueAttributes().get(EntityType.QUALIFIED_NAME) instanceof String name
                && ignores(reference.typeName(), name);
    }

    public boolean ignores(String typeName, String name) {
        if (HIVE_OBJECTS.contains(typeName)) {
            int table = name.indexOf('.') + 1;
            if (isSegment(name, 0, DUMMY_DATABASE)
                    || (table > 0
                            && !typeName.startsWith("hive_db")
                            && (isSegment(name, table, DUMMY_TABLE) || startsWith(name, table, VALUES_TABLE)))) {
                return true;
            }
        }
        return !patterns.isEmpty()
                && patterns.stream().anyMatch(pattern -> pattern.matcher(name).matches());
    }

    private static boolean isSegment(String name, int from, String segment) {
        int end = from + segment.length();
        return startsWith(name, from, segment)
                && (end == name.length() || name.charAt(end) == '.' || name.charAt(end) == '@');
    }

    private static boolean startsWith(String name, int from, String prefix) {
        return name.regionMatches(true, from, prefix, 0, prefix.length());
    }
}
