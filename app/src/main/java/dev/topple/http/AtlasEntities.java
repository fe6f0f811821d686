package dev.topple.http;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.topple.api.ApiJson;
import dev.topple.engine.Engine;
import dev.topple.graph.Body;
import dev.topple.graph.GraphStore;
import dev.topple.graph.Node;
import dev.topple.model.entity.Entity;
import dev.topple.model.entity.Guid;
import dev.topple.model.type.Attribute;
import dev.topple.model.type.DataType;
import dev.topple.model.type.End;
import dev.topple.model.type.EntityType;
import dev.topple.model.type.Model;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Spells stored entities as Atlas's REST API does. */
final class AtlasEntities {
    /** The parameters of Atlas's reads. {@code header} asks for the header alone. */
    record Detail(boolean header, boolean minExtInfo, boolean ignoreRelationships) {}

    private final Model model;
    private final GraphStore graph;

    AtlasEntities(Engine engine) {
        model = engine.rules().model();
        graph = engine.state().graph();
    }

    /** {@code {"entity", "referredEntities"}}, the latter with all that the entity owns. */
    ObjectNode withOwned(Node node, Detail detail) {
        ObjectNode json = ApiJson.MAPPER.createObjectNode();
        json.set("entity", entity(node, detail.ignoreRelationships()));
        ObjectNode referred = json.putObject("referredEntities");
        Set<Guid> seen = new HashSet<>(Set.of(node.guid()));
        for (Deque<Node> owners = new ArrayDeque<>(List.of(node)); !owners.isEmpty(); ) {
            Node owner = owners.poll();
            ends(owner)
                    .filter(end -> end.is(End.Trait.OWNS))
                    .flatMap(end -> linked(owner, end))
                    .filter(child -> seen.add(child.guid()))
                    .forEach(child -> {
                        referred.set(
                                child.guid().toString(),
                                detail.minExtInfo()
                                        ? brief(graph.entity(child))
                                        : entity(child, detail.ignoreRelationships()));
                        owners.add(child);
                    });
        }
        return json;
    }

    ObjectNode header(Entity entity) {
        ObjectNode json = brief(entity).put("displayText", entity.displayText());
        JsonNode classifications =
                ApiJson.MAPPER.valueToTree(entity.annotations().getOrDefault("classifications", List.of()));
        json.set("classifications", classifications);
        ArrayNode names = json.putArray("classificationNames");
        classifications.forEach(classification -> names.add(classification.get("typeName")));
        return json.set(
                "labels", ApiJson.MAPPER.valueToTree(entity.annotations().getOrDefault("labels", List.of())));
    }

    private ObjectNode brief(Entity entity) {
        EntityType type = model.find(entity.typeName());
        ObjectNode json = ApiJson.MAPPER
                .createObjectNode()
                .put("typeName", entity.typeName())
                .put("guid", entity.guid())
                .put("status", entity.status())
                .put("isIncomplete", entity.incomplete());
        ObjectNode attributes = ApiJson.MAPPER.valueToTree(Maps.filterKeys(
                entity.attributes(),
                name -> type != null && type.headerAttributes().contains(name)));
        return json.set("attributes", attributes.put(EntityType.QUALIFIED_NAME, entity.qualifiedName()));
    }

    private ObjectNode entity(Node node, boolean ignoreRelationships) {
        Body body = graph.body(node.guid());
        EntityType type = model.find(node.typeName());
        ObjectNode json = brief(node.with(body))
                .put("createdBy", body.createdBy())
                .put("createTime", body.createTime())
                .put("updatedBy", body.updatedBy())
                .put("updateTime", body.updateTime())
                .put("version", node.version());
        json.setAll(ApiJson.MAPPER.<ObjectNode>valueToTree(body.annotations()));
        ObjectNode attributes = json.withObjectProperty("attributes");
        attributes.setAll(ApiJson.MAPPER.<ObjectNode>valueToTree(body.attributes()));
        Map<String, Attribute> declared = type == null ? Map.of() : type.attributes();
        declared.keySet().forEach(name -> attributes.putIfAbsent(name, attributes.nullNode()));
        ends(node)
                .filter(end -> !end.name().isEmpty())
                .collect(groupingBy(End::name, TreeMap::new, Collectors.toList()))
                .forEach((name, ends) -> {
                    Attribute attribute = declared.get(name);
                    if (attribute != null && holdsPlainReferences(attribute.type())) {
                        attributes.set(name, value(node, ends, (end, far) -> objectId(far)));
                    }
                    if (!ignoreRelationships && ends.stream().anyMatch(end -> end.is(End.Trait.RELATIONSHIP))) {
                        json.withObjectProperty("relationshipAttributes")
                                .set(name, value(node, ends, (end, far) -> related(node, end, far)));
                    }
                });
        return json;
    }

    private static boolean holdsPlainReferences(DataType type) {
        return (type instanceof DataType.ArrayOf array ? array.element() : type) instanceof DataType.ReferenceTo;
    }

    private JsonNode value(Node node, List<End> ends, BiFunction<End, Node, ObjectNode> spelling) {
        ArrayNode values = ApiJson.MAPPER.createArrayNode();
        ends.forEach(end -> linked(node, end).forEach(far -> values.add(spelling.apply(end, far))));
        return ends.stream().allMatch(end -> end.is(End.Trait.SINGLE))
                ? requireNonNullElse(values.get(0), values.nullNode())
                : values;
    }

    private static ObjectNode objectId(Node node) {
        ObjectNode json = ApiJson.MAPPER
                .createObjectNode()
                .put("guid", node.guid().toString())
                .put("typeName", node.typeName());
        json.putObject("uniqueAttributes").put(EntityType.QUALIFIED_NAME, node.name());
        return json;
    }

    private ObjectNode related(Node near, End end, Node far) {
        Entity entity = graph.entity(far);
        ObjectNode json = objectId(far)
                .put("entityStatus", entity.status())
                .put("displayText", entity.displayText())
                .put(EntityType.QUALIFIED_NAME, far.name())
                .put("relationshipType", end.role().kind())
                .put("relationshipStatus", near.deleted() || far.deleted() ? "DELETED" : "ACTIVE");
        json.putObject("relationshipAttributes").put("typeName", end.role().kind());
        return json;
    }

    private Stream<End> ends(Node node) {
        return Stream.ofNullable(model.find(node.typeName())).flatMap(type -> type.ends().values().stream());
    }

    /** A deleted entity may still point at one that has been purged. */
    private Stream<Node> linked(Node node, End end) {
        return Streams.stream(graph.links(node.guid(), end.role()))
                .flatMap(link -> Stream.ofNullable(graph.node(link.other())));
    }
}
