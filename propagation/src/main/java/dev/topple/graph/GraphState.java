package dev.topple.graph;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import dev.topple.model.entity.Guid;
import dev.topple.storage.KeyValues;
import dev.topple.storage.MemoryKeyValues;
import dev.topple.storage.Rows;
import dev.topple.storage.Symbols;
import java.util.Collection;
import java.util.Iterator;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** All that one estate stores, under one transaction. Not for several threads. */
public final class GraphState {
    private static final int PAGES_BETWEEN_SPILLS = 128;

    private final Rows rows;
    private final Symbols symbols;
    private final GraphStore graph;
    private final NameIndex names;
    private final Clock clock;

    private GraphState(KeyValues store, BiFunction<Rows, Symbols, GraphStore> graphStore) {
        rows = new Rows(store);
        symbols = new Symbols(rows);
        graph = graphStore.apply(rows, symbols);
        names = new NameIndex(rows, symbols);
        clock = new Clock(rows);
    }

    public static GraphState on(KeyValues store) {
        return new GraphState(store, PagedGraphStore::new);
    }

    /** Keeps entities and links in the given empty store, and the rest on the heap. */
    public static GraphState on(GraphStore graph) {
        return new GraphState(new MemoryKeyValues(), (rows, symbols) -> graph);
    }

    public static GraphState inMemory() {
        return on(new MemoryKeyValues());
    }

    public Rows rows() {
        return rows;
    }

    public Symbols symbols() {
        return symbols;
    }

    public GraphStore graph() {
        return graph;
    }

    public NameIndex names() {
        return names;
    }

    public Clock clock() {
        return clock;
    }

    /** The live entity of exactly this type and name. */
    public @Nullable Node live(String typeName, String name) {
        Guid holder = names.get(typeName, name).holder();
        return holder == null ? null : graph.existing(holder);
    }

    /** Live entities, shells too, of exactly these types, whose names start with the prefix. */
    public Iterator<Node> named(Collection<String> typeNames, String prefix) {
        return named(typeNames, prefix, prefix, guid -> true);
    }

    /**
     * As {@link #named(Collection, String)}, in an order that is the same on every call.
     *
     * @param from the first name to list, which has the prefix
     * @param wanted spares the reading of entities that the caller has no use for
     */
    public Iterator<Node> named(Collection<String> typeNames, String prefix, String from, Predicate<Guid> wanted) {
        Iterator<NameEntry> entries = Iterators.transform(names.list(typeNames, prefix, from), names::entry);
        Iterator<NameEntry> held =
                Iterators.filter(entries, entry -> entry.holder() != null && wanted.test(entry.holder()));
        Iterator<Node> nodes = Iterators.transform(held, entry -> graph.existing(requireNonNull(entry.holder())));
        return Iterators.filter(nodes, node -> node.name().startsWith(prefix));
    }

    public void commit() {
        graph.commit();
        rows.commit();
        symbols.commit();
    }

    /** Commits if many pages wait. Long work that can no longer be refused calls this to bound its memory. */
    public void spill() {
        if (rows.changedPages() > PAGES_BETWEEN_SPILLS) {
            commit();
        }
    }

    public void rollback() {
        graph.rollback();
        rows.rollback();
        symbols.rollback();
    }
}
