package dev.topple.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import dev.topple.api.ApiJson;
import dev.topple.model.typedef.Category;
import dev.topple.model.typedef.Definition;
import dev.topple.model.typedef.LoadedModel;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Stream;

/** Atlas's own paths to type definitions, which show them as patched. */
final class AtlasTypeRoutes {
    private static final String TYPES = AtlasEntityRoutes.V2 + "/types";

    private final LoadedModel model;

    private AtlasTypeRoutes(LoadedModel model) {
        this.model = model;
    }

    static void register(Routes routes, LoadedModel model) {
        AtlasTypeRoutes types = new AtlasTypeRoutes(model);
        routes.get(TYPES + "/typedefs", types::all);
        routes.get(
                TYPES + "/typedefs/headers",
                call -> types.matching(call)
                        .map(type -> json(type).retain("guid", "name", "serviceType", "category"))
                        .toList());
        routes.get(TYPES + "/{kind}/name/{key}", call -> types.one(call, Definition::name));
        routes.get(TYPES + "/{kind}/guid/{key}", call -> types.one(call, AtlasTypeRoutes::guid));
    }

    private ObjectNode all(Call call) {
        ObjectNode json = ApiJson.MAPPER.createObjectNode();
        Stream.of(Category.values()).forEach(category -> json.putArray(category.listName()));
        matching(call)
                .forEach(type ->
                        json.withArrayProperty(type.category().listName()).add(json(type)));
        return json;
    }

    private ObjectNode one(Call call, Function<Definition, String> keyOf) {
        String kind = call.context().pathParam("kind");
        String key = call.context().pathParam("key");
        return model.definitions().stream()
                .filter(type ->
                        keyOf.apply(type).equals(key) && (kind.equals("typedef") || kind.equals(kind(type) + "def")))
                .findFirst()
                .map(AtlasTypeRoutes::json)
                .orElseThrow(() -> new AtlasError("404-00-001", "Cannot find the " + kind + " '" + key + "'."));
    }

    private Stream<Definition> matching(Call call) {
        call.turn().needLittle();
        Map<String, BiPredicate<Definition, String>> filters = Map.of(
                "type", (type, text) -> Ascii.equalsIgnoreCase(text.replace("_", ""), kind(type)),
                "name", (type, text) -> type.name().equals(text),
                "supertype",
                        (type, text) ->
                                !type.name().equals(text) && model.model().isA(type.name(), text),
                "servicetype",
                        (type, text) -> type.json().path("serviceType").asText().equals(text));
        return model.definitions().stream()
                .filter(type -> filters.entrySet().stream()
                        .allMatch(filter -> call.context().queryParams(filter.getKey()).stream()
                                        .allMatch(text -> filter.getValue().test(type, text))
                                && call.context().queryParams("not" + filter.getKey()).stream()
                                        .noneMatch(text -> filter.getValue().test(type, text))));
    }

    private static String kind(Definition type) {
        return Ascii.toLowerCase(type.category().name()).replace("_", "");
    }

    private static String guid(Definition type) {
        return UUID.nameUUIDFromBytes(type.name().getBytes(UTF_8)).toString();
    }

    private static ObjectNode json(Definition type) {
        return type.json()
                .deepCopy()
                .put("guid", guid(type))
                .put("category", type.category().name())
                .put("typeVersion", type.version());
    }
}
