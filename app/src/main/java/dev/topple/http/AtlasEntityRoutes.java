package dev.topple.http;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Streams;
import dev.topple.api.ApiJson;
import dev.topple.api.CommandView;
import dev.topple.api.EntityView;
import dev.topple.graph.GraphStore;
import dev.topple.graph.Node;
import dev.topple.history.Cascade;
import dev.topple.model.command.Action;
import dev.topple.model.entity.Guid;
import dev.topple.model.hook.Reference;
import dev.topple.model.type.EntityType;
import dev.topple.settings.Token;
import io.javalin.http.HandlerType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Atlas's own paths to entities, for indexers that read an entity after its event. */
final class AtlasEntityRoutes {
    static final String V2 = "/api/atlas/v2";
    private static final String BY_GUID = V2 + "/entity/guid/{guid}";
    private static final String BY_NAME = V2 + "/entity/uniqueAttribute/type/{type}";
    private static final String ATTRIBUTE = "attr:";
    private static final int MAX_DELETED_HEADERS = 10_000;

    private AtlasEntityRoutes() {}

    static void register(Routes routes) {
        routes.answer(AtlasEntity.class);
        routes.answer(DeletedHeaders.class);
        ImmutableMap.<String, Function<Call, Reference>>of(
                        BY_GUID,
                        call -> Reference.byGuid(call.context().pathParam("guid")),
                        BY_NAME,
                        call -> byAttributes(call, ATTRIBUTE))
                .forEach((path, target) -> {
                    routes.get(path, call -> existing(call, target.apply(call), false));
                    routes.get(path + "/header", call -> existing(call, target.apply(call), true));
                    routes.add(HandlerType.DELETE, path, Token.Access.ADMIN, call -> delete(call, target.apply(call)));
                });
        routes.get(
                V2 + "/entity/bulk",
                call -> bulk(
                        call,
                        call.context().queryParams("guid").stream()
                                .map(guid -> existing(call, Reference.byGuid(guid), false))));
        routes.get(
                V2 + "/entity/bulk/uniqueAttribute/type/{type}",
                call -> bulk(
                        call,
                        call.context().queryParamMap().keySet().stream()
                                .filter(name -> name.matches("attr_\\d+:.+"))
                                .map(name -> name.substring(0, name.indexOf(':') + 1))
                                .distinct()
                                .flatMap(prefix -> find(call, byAttributes(call, prefix), false).stream())));
    }

    private static Reference byAttributes(Call call, String prefix) {
        String type = call.context().pathParam("type");
        if (call.backend().settings().rules().model().find(type) == null) {
            throw new AtlasError("400-00-014", "Cannot read the request: the model has no entity type '" + type + "'.");
        }
        Map<String, Object> attributes = new LinkedHashMap<>();
        call.context().queryParamMap().forEach((name, values) -> {
            if (name.startsWith(prefix)) {
                if (values.size() != 1
                        || !call.type(type).uniqueAttributes().contains(name.substring(prefix.length()))) {
                    throw Call.invalid("'" + name + "' must name a unique attribute of " + type + ", once.");
                }
                attributes.put(name.substring(prefix.length()), values.get(0));
            }
        });
        if (attributes.isEmpty()) {
            throw Call.invalid("'" + prefix + EntityType.QUALIFIED_NAME + "' is missing.");
        }
        return new Reference(null, type, attributes, null);
    }

    private static Optional<ObjectNode> find(Call call, Reference target, boolean header) {
        AtlasEntities.Detail detail = new AtlasEntities.Detail(
                header, call.flag("minExtInfo", false), call.flag("ignoreRelationships", false));
        return call.estates()
                .atMostOne(new AtlasEntity(target, detail), EntityRoutes.describe(target))
                .map(Estates.Found::value);
    }

    private static ObjectNode existing(Call call, Reference target, boolean header) {
        return find(call, target, header)
                .orElseThrow(() -> target.guid() != null
                        ? new AtlasError("404-00-005", "Cannot find an entity with the guid " + target.guid() + ".")
                        : new AtlasError("404-00-009", "Cannot find a " + EntityRoutes.describe(target) + "."));
    }

    private static ObjectNode bulk(Call call, Stream<ObjectNode> found) {
        ObjectNode json = ApiJson.MAPPER.createObjectNode();
        ArrayNode entities = json.putArray("entities");
        ObjectNode referred = json.putObject("referredEntities");
        found.forEach(each -> {
            call.turn().keep(AtlasReadSize.of(each));
            entities.add(each.get("entity"));
            referred.setAll(each.withObjectProperty("referredEntities"));
        });
        return json;
    }

    /** To delete what is not there does nothing. A delete that is held or still waits is not answered with 200. */
    private static Map<String, Object> delete(Call call, Reference target) {
        call.allowOnly(name -> name.startsWith(ATTRIBUTE)
                || Set.of("cascade", "estate", "wait").contains(name));
        Action action = new Action.Delete(target, call.flag("cascade", true), null, null);
        Optional<Estates.Found<EntityView>> root =
                call.estates().atMostOne(new EntityRoutes.Locate(target), EntityRoutes.describe(target));
        if (root.isEmpty()) {
            return Map.of();
        }
        CommandView outcome = CommandRoutes.in(root.get().estate(), call, action);
        if (outcome.cascade() == null || outcome.counts().containsKey("held")) {
            call.context().status(202);
            return Map.of("topple", outcome);
        }
        List<ObjectNode> headers = call.estates()
                .only(root.get().estate())
                .one(new DeletedHeaders(Call.guid(outcome.cascade())), "cascade")
                .value();
        return ImmutableMap.of("mutatedEntities", Map.of("DELETE", headers), "topple", outcome);
    }

    record AtlasEntity(Reference target, AtlasEntities.Detail detail) implements Question<ObjectNode> {
        @Override
        public @Nullable ObjectNode answer(Snapshot estate) {
            GraphStore graph = estate.state().graph();
            Node node = target.guid() == null
                    ? estate.engine().find(target)
                    : Optional.ofNullable(Guid.parse(target.guid()))
                            .map(graph::node)
                            .orElse(null);
            if (node == null) {
                return null;
            }
            LongConsumer tally = estate.backend().trees().turn().tally();
            AtlasEntities entities = new AtlasEntities(estate.engine());
            if (detail.header()) {
                return entities.header(graph.entity(node));
            }
            AtlasReadSize.ofOwned(estate.engine(), node, detail, tally);
            return entities.withOwned(node, detail);
        }
    }

    /** The last members of a cascade, which end with its root. */
    record DeletedHeaders(Guid id) implements Question<List<ObjectNode>> {
        @Override
        public @Nullable List<ObjectNode> answer(Snapshot estate) {
            Cascade cascade = estate.log().get(id);
            AtlasEntities entities = new AtlasEntities(estate.engine());
            return cascade == null
                    ? null
                    : Streams.stream(estate.log().members(id, Math.max(0, cascade.size() - MAX_DELETED_HEADERS)))
                            .map(member -> entities.header(
                                    member.deletedEntity(estate.state().graph().body(member.guid()))))
                            .toList();
        }
    }
}
