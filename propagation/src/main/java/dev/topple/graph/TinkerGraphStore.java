package dev.topple.graph;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterators;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.topple.model.entity.Guid;
import dev.topple.model.type.EntityType;
import dev.topple.model.type.Role;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.tinkerpop.gremlin.process.traversal.dsl.graph.GraphTraversalSource;
import org.apache.tinkerpop.gremlin.structure.Direction;
import org.apache.tinkerpop.gremlin.structure.Edge;
import org.apache.tinkerpop.gremlin.structure.T;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.apache.tinkerpop.gremlin.structure.VertexProperty;
import org.apache.tinkerpop.gremlin.tinkergraph.structure.TinkerGraph;
import org.jspecify.annotations.Nullable;

/**
 * The graph in TinkerGraph, for Gremlin.
 *
 * <p>A vertex has the guid as its id, the type as its label, and as properties {@code qualifiedName}, {@code status},
 * {@code isIncomplete} and the entity's attributes. An edge runs from a relationship's first end to its second, under
 * the relationship's name, and has a {@code status} too.
 */
public final class TinkerGraphStore implements GraphStore {
    private static final String STATUS = "status";
    private static final String INCOMPLETE = "isIncomplete";
    private static final String NODE = "node";
    private static final String BODY = "body";
    private static final ImmutableSet<String> OWN_PROPERTIES =
            ImmutableSet.of(EntityType.QUALIFIED_NAME, STATUS, INCOMPLETE);

    private final TinkerGraph graph = TinkerGraph.open();
    private Deque<Runnable> undo = new ArrayDeque<>();

    public GraphTraversalSource traversal() {
        return graph.traversal();
    }

    @Override
    public @Nullable Node node(Guid guid) {
        Vertex vertex = vertex(guid);
        return vertex == null ? null : nodeOf(vertex);
    }

    @Override
    public Iterator<Node> nodes(@Nullable Guid after) {
        return Streams.stream(graph.vertices())
                .map(TinkerGraphStore::nodeOf)
                .filter(node -> after == null || node.guid().compareTo(after) > 0)
                .sorted(Comparator.comparing(Node::guid))
                .iterator();
    }

    @Override
    public void putNode(Node node) {
        Node old = node(node.guid());
        undo.push(old == null ? () -> remove(node.guid()) : () -> putNode(old));
        Vertex vertex = old == null
                ? graph.addVertex(T.id, node.guid().toString(), T.label, node.typeName())
                : existingVertex(node.guid());
        Body body = body(node.guid());
        // The records ride on a property as meta-properties, where queries do not stumble over them.
        vertex.property(
                VertexProperty.Cardinality.single, EntityType.QUALIFIED_NAME, node.name(), NODE, node, BODY, body);
        vertex.property(VertexProperty.Cardinality.single, STATUS, status(node.deleted()));
        vertex.property(VertexProperty.Cardinality.single, INCOMPLETE, node.shell());
    }

    @Override
    public Body body(Guid guid) {
        Vertex vertex = vertex(guid);
        VertexProperty<String> name =
                vertex == null ? VertexProperty.empty() : vertex.property(EntityType.QUALIFIED_NAME);
        return name.isPresent() ? name.value(BODY) : Body.EMPTY;
    }

    @Override
    public void putBody(Guid guid, Body body) {
        Body old = body(guid);
        undo.push(() -> putBody(guid, old));
        Vertex vertex = existingVertex(guid);
        vertex.property(EntityType.QUALIFIED_NAME).property(BODY, body);
        queryable(old).keySet().forEach(name -> vertex.property(name).remove());
        queryable(body).forEach(vertex::property);
    }

    private static Map<String, Object> queryable(Body body) {
        return Maps.filterKeys(
                body.attributes(), name -> !name.isEmpty() && !name.startsWith("~") && !OWN_PROPERTIES.contains(name));
    }

    @Override
    public void remove(Guid guid) {
        Vertex vertex = existingVertex(guid);
        // What is left are the halves of soft-deleted entities, which TinkerGraph cannot keep without both vertices.
        for (Edge edge : ImmutableList.copyOf(vertex.edges(Direction.BOTH))) {
            boolean farIsFirst = edge.inVertex().equals(vertex);
            removeHalf(
                    nodeOf(farIsFirst ? edge.outVertex() : edge.inVertex()).guid(),
                    new Role(edge.label(), farIsFirst),
                    guid);
        }
        Node node = nodeOf(vertex);
        Body body = body(guid);
        undo.push(() -> {
            putNode(node);
            putBody(guid, body);
        });
        vertex.remove();
    }

    @Override
    public @Nullable Stamp link(Guid guid, Role role, Guid other) {
        Edge edge = edge(guid, role, other);
        return edge == null ? null : edge.<Stamp>property(half(role.first())).orElse(null);
    }

    @Override
    public Iterator<Link> links(Guid guid, Role role) {
        return halves(guid, role.first(), role.kind()).iterator();
    }

    @Override
    public Iterator<Link> links(Guid guid) {
        return Iterators.concat(
                halves(guid, true).iterator(), halves(guid, false).iterator());
    }

    private List<Link> halves(Guid guid, boolean first, String... kinds) {
        Vertex vertex = vertex(guid);
        return vertex == null
                ? List.of()
                : Streams.stream(vertex.edges(first ? Direction.OUT : Direction.IN, kinds))
                        .filter(edge -> edge.property(half(first)).isPresent())
                        .map(edge -> new Link(
                                new Role(edge.label(), first),
                                nodeOf(first ? edge.inVertex() : edge.outVertex())
                                        .guid(),
                                edge.value(half(first))))
                        .sorted(Comparator.comparing((Link link) -> link.role().kind())
                                .thenComparing(Link::other))
                        .toList();
    }

    @Override
    public void putHalf(Guid guid, Role role, Guid other, Stamp stamp) {
        rememberHalf(guid, role, other);
        Edge edge = edge(guid, role, other);
        if (edge == null) {
            edge = existingVertex(role.first() ? guid : other)
                    .addEdge(role.kind(), existingVertex(role.first() ? other : guid), T.id, edgeId(guid, role, other));
        }
        edge.property(half(role.first()), stamp);
        edge.property(STATUS, status(!edge.property(half(!role.first())).isPresent()));
    }

    @Override
    public void removeHalf(Guid guid, Role role, Guid other) {
        Edge edge = edge(guid, role, other);
        if (edge == null) {
            return;
        }
        rememberHalf(guid, role, other);
        edge.property(half(role.first())).remove();
        edge.property(STATUS, status(true));
        if (!edge.property(half(!role.first())).isPresent()) {
            edge.remove();
        }
    }

    private void rememberHalf(Guid guid, Role role, Guid other) {
        Stamp old = link(guid, role, other);
        undo.push(old == null ? () -> removeHalf(guid, role, other) : () -> putHalf(guid, role, other, old));
    }

    @Override
    public void commit() {
        undo.clear();
    }

    @Override
    public void rollback() {
        Deque<Runnable> steps = undo;
        undo = new ArrayDeque<>();
        steps.forEach(Runnable::run);
        undo.clear();
    }

    private @Nullable Vertex vertex(Guid guid) {
        return graph.vertex(guid.toString());
    }

    private Vertex existingVertex(Guid guid) {
        return requireNonNull(vertex(guid), guid::toString);
    }

    private @Nullable Edge edge(Guid guid, Role role, Guid other) {
        return graph.edge(edgeId(guid, role, other));
    }

    private static Node nodeOf(Vertex vertex) {
        return vertex.property(EntityType.QUALIFIED_NAME).value(NODE);
    }

    private static String edgeId(Guid guid, Role role, Guid other) {
        return role.first() ? guid + " " + role.kind() + " " + other : other + " " + role.kind() + " " + guid;
    }

    private static String half(boolean first) {
        return first ? "outStamp" : "inStamp";
    }

    private static String status(boolean deleted) {
        return deleted ? "DELETED" : "ACTIVE";
    }
}
