package dev.topple.api;

import dev.topple.graph.Node;

/** A live entity, without its attributes. */
public record EntityView(String estate, String guid, String typeName, String name, boolean incomplete) {
    public static EntityView of(String estate, Node node) {
        return new EntityView(estate, node.guid().toString(), node.typeName(), node.name(), node.shell());
    }
}
