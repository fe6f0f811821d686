package dev.topple.operation;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableBiMap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.topple.binding.IgnoreRules;
import dev.topple.engine.Engine;
import dev.topple.graph.GraphState;
import dev.topple.graph.Link;
import dev.topple.graph.Node;
import dev.topple.graph.QualifiedName;
import dev.topple.model.command.Document;
import dev.topple.model.entity.Guid;
import dev.topple.model.hook.Draft;
import dev.topple.model.hook.HookMessage;
import dev.topple.model.hook.Reference;
import dev.topple.model.type.EntityType;
import dev.topple.model.wire.ReferenceFormat;
import dev.topple.rules.Plan;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a missing name proves that something is gone. The metastore does not hold temporary tables. Trino hides
 * tables and columns from those without access, and sends no hook messages, so an alias is as live as its Hive source.
 */
public final class Absence {
    private static final String HIVE_TABLE = "hive_table";
    private static final String HIVE_COLUMN = "hive_column";
    private static final String TRINO_TABLE = "trino_table";
    private static final String TRINO_COLUMN = "trino_column";
    private static final String COLUMNS = "columns";
    /** Each end of an alias's link is named for the type at the other. */
    private static final ImmutableBiMap<String, String> SOURCE_TYPES =
            ImmutableBiMap.of("trino_schema", "hive_db", TRINO_TABLE, HIVE_TABLE, TRINO_COLUMN, HIVE_COLUMN);

    /** What the graph can say of a document. */
    public enum Verdict {
        LIVE,
        STALE,
        UNKNOWN
    }

    /**
     * How a Trino table's list of columns compares with the graph.
     *
     * @param known how many columns the graph has for the table
     * @param hidden the names of those that the list leaves out, and that may exist all the same
     */
    public record Columns(int known, List<String> hidden) {}

    private final Engine engine;
    private final GraphState state;
    private final CoveredScopes covered;
    private final IgnoreRules ignored;
    private final boolean hasMissedRecords;

    public Absence(Engine engine) {
        this.engine = engine;
        state = engine.state();
        covered = new CoveredScopes(state);
        ignored = new IgnoreRules(engine.settings().ignore());
        hasMissedRecords = new Alerts(state).missesRecords();
    }

    public Verdict of(Document document) {
        String type = document.typeName();
        String name = document.qualifiedName();
        Guid id = Guid.parse(document.id());
        Node sameId = id == null ? null : state.graph().node(id);
        QualifiedName parts = QualifiedName.of(name);
        String asHooksSpellIt = parts.stem().toLowerCase(Locale.ROOT) + parts.namespace();
        if ((sameId != null && !sameId.deleted()) || isHeld(type, name) || isHeld(type, asHooksSpellIt)) {
            return Verdict.LIVE;
        }
        boolean stale =
                SOURCE_TYPES.containsKey(type) ? isAliasGone(type, asHooksSpellIt) : wouldKnow(type, asHooksSpellIt);
        return stale ? Verdict.STALE : Verdict.UNKNOWN;
    }

    /**
     * Whether a live entity may be deleted because its source did not list it.
     *
     * @param links from a Trino catalog to the namespace of its Hive sources
     */
    public boolean mayPrune(Node node, Map<String, String> links) {
        if (SOURCE_TYPES.containsKey(node.typeName())) {
            Plan plan = engine.plan(node, true);
            return plan.complete()
                    && plan.steps().stream()
                            .map(step -> state.graph().node(step.guid()))
                            .noneMatch(taken -> taken != null && mayHaveSource(taken, links));
        }
        // Trino's links go by name, so a shell may be no more than a wrong guess at the source of a real table.
        String aliasType = SOURCE_TYPES.inverse().get(node.typeName());
        return !isTemporary(node.name())
                && !Objects.equals(state.graph().body(node.guid()).attributes().get("temporary"), true)
                && !(node.shell()
                        && aliasType != null
                        && linked(node, aliasType).findAny().isPresent());
    }

    /** The message, with those columns put back in its Trino tables' lists that may only be hidden. */
    public HookMessage.Upsert withHiddenColumns(HookMessage.Upsert message, Map<String, String> links) {
        return new HookMessage.Upsert(
                message.entities().stream()
                        .map(draft -> withHiddenColumns(draft, links))
                        .toList(),
                ImmutableMap.copyOf(
                        Maps.transformValues(message.referred(), draft -> withHiddenColumns(draft, links))));
    }

    private Draft withHiddenColumns(Draft draft, Map<String, String> links) {
        List<String> hidden = columnsOf(draft, links).hidden();
        if (hidden.isEmpty()) {
            return draft;
        }
        List<Object> columns = new ArrayList<>(requireNonNull(listedColumns(draft)));
        hidden.forEach(name -> columns.add(Reference.byName(TRINO_COLUMN, name)));
        Map<String, @Nullable Object> relationships = new LinkedHashMap<>(draft.relationships());
        relationships.put(COLUMNS, columns);
        return new Draft(
                draft.typeName(), draft.guid(), draft.attributes(), relationships, draft.annotations(), draft.place());
    }

    /** Null unless the draft is a Trino table with a list of columns, which replaces the stored one. */
    public static @Nullable List<?> listedColumns(Draft draft) {
        Object columns =
                draft.relationships().getOrDefault(COLUMNS, draft.attributes().get(COLUMNS));
        return draft.typeName().equals(TRINO_TABLE) && columns instanceof List<?> listed ? listed : null;
    }

    /**
     * A column that Trino leaves out is gone only if Hive is known not to have it. Hive must also have one of the listed
     * columns, which it has not if the link is wrong, or if the table is a view whose columns only Trino knows.
     */
    public Columns columnsOf(Draft draft, Map<String, String> links) {
        List<?> listed = listedColumns(draft);
        Node table = listed == null
                ? null
                : state.live(TRINO_TABLE, String.valueOf(draft.attributes().get(EntityType.QUALIFIED_NAME)));
        if (listed == null || table == null) {
            return new Columns(0, List.of());
        }
        Set<String> names = listed.stream()
                .map(column -> String.valueOf(
                        ReferenceFormat.read(column).uniqueAttributes().get(EntityType.QUALIFIED_NAME)))
                .collect(toSet());
        List<Node> stored = linked(table, COLUMNS).toList();
        List<Node> unlisted =
                stored.stream().filter(column -> !names.contains(column.name())).toList();
        boolean hiveAgrees = !unlisted.isEmpty()
                && stored.stream()
                        .filter(column -> names.contains(column.name()))
                        .flatMap(column -> sources(column, links))
                        .map(source -> state.live(HIVE_COLUMN, source))
                        .anyMatch(source -> source != null && !source.shell());
        return new Columns(
                stored.size(),
                unlisted.stream()
                        .filter(column -> !hiveAgrees
                                || sources(column, links).findAny().isEmpty()
                                || mayHaveSource(column, links))
                        .map(Node::name)
                        .toList());
    }

    private boolean mayHaveSource(Node alias, Map<String, String> links) {
        String type = SOURCE_TYPES.get(alias.typeName());
        return type != null && sources(alias, links).anyMatch(source -> mayExist(type, source));
    }

    /** The Hive names that an alias is linked to, or would be by its catalog's link. */
    private Stream<String> sources(Node alias, Map<String, String> links) {
        return Stream.concat(
                Stream.ofNullable(SOURCE_TYPES.get(alias.typeName()))
                        .flatMap(type -> linked(alias, type))
                        .map(Node::name),
                links.entrySet().stream()
                        .filter(link -> alias.name().startsWith(link.getKey() + "."))
                        .map(link -> sourceName(alias.name(), link.getKey() + ".", link.getValue())));
    }

    /** Outside a linked catalog, the name may have been created since the last read, unless the graph has seen it go. */
    private boolean isAliasGone(String type, String name) {
        return covered.around(type.equals(TRINO_COLUMN) ? TRINO_TABLE : type, name)
                .filter(catalog -> catalog.hive() == null
                        ? sawItGo(type, name)
                        : !mayExist(
                                requireNonNull(SOURCE_TYPES.get(type)),
                                sourceName(name, catalog.scope().prefix(), catalog.hive())))
                .isPresent();
    }

    private static String sourceName(String alias, String catalogPrefix, String namespace) {
        return QualifiedName.of(alias.substring(catalogPrefix.length())).stem() + "@" + namespace;
    }

    private boolean mayExist(String hiveType, String name) {
        Node node = state.live(hiveType, name);
        return node == null
                ? (!sawItGo(hiveType, name) && !wouldKnow(hiveType, name))
                : (!node.shell() || !wouldKnow(hiveType, name));
    }

    private boolean sawItGo(String type, String name) {
        return !hasMissedRecords && state.names().get(type, name).lastGrave() != null;
    }

    /** Whether the graph would have this Hive name, had Hive it. */
    private boolean wouldKnow(String type, String name) {
        if (hasMissedRecords || isTemporary(name) || ignored.ignores(type, name)) {
            return false;
        }
        if (type.equals("hive_storagedesc")) {
            String table = name.replaceFirst("_storage$", "");
            return !table.equals(name) && wouldKnow(HIVE_TABLE, table) && !isHeld(HIVE_TABLE, table);
        }
        if (type.equals(HIVE_COLUMN)) {
            List<String> parents = QualifiedName.of(name).parents(".", 2);
            Node table = parents.size() < 2 ? null : state.live(HIVE_TABLE, parents.get(1));
            // The metastore does not have the columns of a table whose SerDe gives them.
            return parents.size() == 2
                    && wouldKnow(HIVE_TABLE, parents.get(1))
                    && (table == null
                            || table.shell()
                            || linked(table, COLUMNS).findAny().isPresent());
        }
        return covered.around(type, name).isPresent();
    }

    private boolean isHeld(String type, String name) {
        EntityType known = engine.rules().model().find(type);
        return known != null && known.family().stream().anyMatch(each -> state.live(each, name) != null);
    }

    /** The hook puts this and the session's id in the name. No name in the metastore has a hyphen. */
    private static boolean isTemporary(String name) {
        return QualifiedName.of(name).stem().contains("_temp-");
    }

    private Stream<Node> linked(Node node, String end) {
        return Stream.ofNullable(engine.rules().model().find(node.typeName()))
                .flatMap(type -> type.endsNamed(end).stream())
                .flatMap(each -> Streams.stream(state.graph().links(node.guid(), each.role())))
                .map(Link::other)
                .map(state.graph()::existing);
    }
}
