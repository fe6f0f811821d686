package dev.topple.backfill.atlas;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import dev.topple.model.hook.Draft;
import dev.topple.model.hook.HookMessage;
import dev.topple.model.hook.Reference;
import dev.topple.model.type.Attribute;
import dev.topple.model.type.DataType;
import dev.topple.model.type.End;
import dev.topple.model.type.End.Trait;
import dev.topple.model.type.EntityType;
import dev.topple.model.type.Model;
import dev.topple.model.wire.JsonObject;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Turns one entry of an export into a message that says only what is live. It never says that a link is absent unless
 * it is certain: an empty end is left out, and so is a list with a member that cannot be named.
 */
final class EntryTranslator {
    private final Model model;
    private final ExportIndex index;
    private final List<Draft> drafts = new ArrayList<>();
    private final Set<String> needs = new LinkedHashSet<>();
    private final List<String> omissions = new ArrayList<>();
    private final Set<String> unknownTypes = new LinkedHashSet<>();

    /** The entries that the value in hand points into, and whether it points at something that has no name here. */
    private final Set<String> targets = new LinkedHashSet<>();

    private boolean unnamed;

    EntryTranslator(Model model, ExportIndex index, List<ExportedEntity> entities) {
        this.model = model;
        this.index = index;
        for (ExportedEntity entity : entities) {
            EntityType type = model.find(entity.draft().typeName());
            if (entity.deleted() || entities.get(0).deleted()) {
                omissions.add("deleted entities");
            } else if (index.isGone(entities.get(0).guid())) {
                omissions.add("entities that go with deleted ones, such as a process with its last output");
            } else if (entity.shell()) {
                omissions.add("shell entities");
            } else if (type == null) {
                omissions.add("entities of type " + entity.draft().typeName() + ", which the model lacks");
                unknownTypes.add(entity.draft().typeName());
            } else {
                drafts.add(translate(entity, type));
            }
        }
    }

    /** Every draft is at the top level, so that each counts even where its owner's list is left out. */
    HookMessage.Upsert message() {
        return new HookMessage.Upsert(drafts, Map.of());
    }

    /** The entries that should be sent before this one. */
    Set<String> needs() {
        return needs;
    }

    List<String> omissions() {
        return omissions;
    }

    Set<String> unknownTypes() {
        return unknownTypes;
    }

    private Draft translate(ExportedEntity entity, EntityType type) {
        Map<String, @Nullable Object> attributes = new LinkedHashMap<>();
        Map<String, @Nullable Object> relationships = new LinkedHashMap<>();
        entity.values(type).forEach((name, value) -> {
            End end = Iterables.getFirst(type.endsNamed(name), null);
            boolean relationship = end != null && end.is(Trait.RELATIONSHIP);
            Attribute attribute = type.attributes().get(name);
            targets.clear();
            unnamed = false;
            Object live;
            if (end != null && relationship) {
                live = isSentFrom(end) ? links(value) : null;
            } else {
                live = attribute == null ? value : resolve(value, attribute.type());
            }
            if (unnamed) {
                omissions.add("values of " + type.name() + "." + name + " that point at a guid with no known name");
            } else if (live != null && !(end != null && live.equals(List.of()))) {
                (relationship ? relationships : attributes).put(name, live);
                if (end == null || !end.is(Trait.OWNS)) {
                    needs.addAll(targets);
                }
            }
        });
        fillMandatory(
                attributes,
                Iterables.filter(
                        type.attributes().values(),
                        attribute -> !attribute.is(Attribute.Trait.UNIQUE)
                                && type.endsNamed(attribute.name()).isEmpty()));
        return new Draft(type.name(), entity.guid(), attributes, relationships, annotations(entity), type.name());
    }

    /**
     * Atlas holds entities that lack a mandatory attribute, as when a later patch added it. The engine would refuse
     * one, with all that its entry holds, so the attribute gets an empty value of its type.
     */
    private void fillMandatory(Map<String, @Nullable Object> values, Iterable<Attribute> declared) {
        for (Attribute attribute : declared) {
            if (attribute.is(Attribute.Trait.MANDATORY) && values.get(attribute.name()) == null) {
                Object empty = emptyValue(attribute.type());
                if (empty != null) {
                    values.put(attribute.name(), empty);
                    omissions.add("null values of the mandatory " + attribute.path() + ", which are imported as empty");
                }
            }
        }
    }

    /** Null for an enum, a struct or a reference, which have none. */
    private static @Nullable Object emptyValue(DataType type) {
        if (type instanceof DataType.Primitive primitive) {
            return switch (primitive) {
                case STRING -> "";
                case BOOLEAN -> false;
                default -> 0L;
            };
        }
        if (type instanceof DataType.ArrayOf) {
            return List.of();
        }
        return type instanceof DataType.MapOf ? Map.of() : null;
    }

    /**
     * A list replaces the stored one, so a link is sent from its single end, and as a list only by its owner. A link
     * that is to-many both ways, as lineage is, has neither, and goes from its first end, as hooks send it.
     */
    private boolean isSentFrom(End end) {
        if (end.is(Trait.SINGLE) || end.is(Trait.OWNS)) {
            return true;
        }
        EntityType far = model.find(end.farType());
        return end.role().first() && far != null && !far.has(end.role().opposite(), Trait.SINGLE);
    }

    private @Nullable Object links(@Nullable Object value) {
        if (value instanceof List<?> list) {
            return resolveEach(list, this::reference);
        }
        return value == null ? null : reference(value);
    }

    private @Nullable Object resolve(@Nullable Object value, DataType type) {
        if (value != null && type instanceof DataType.ReferenceTo) {
            return reference(value);
        }
        if (type instanceof DataType.ArrayOf array && value instanceof List<?> list) {
            return resolveEach(list, element -> resolve(element, array.element()));
        }
        if (type instanceof DataType.MapOf map && value instanceof Map<?, ?>) {
            return resolveFields(JsonObject.of(value).fields(), name -> map.value());
        }
        if (type instanceof DataType.StructOf struct && value instanceof Map<?, ?>) {
            JsonObject json = JsonObject.of(value);
            Map<String, Attribute> declared = model.struct(struct.typeName()).fields();
            Map<String, @Nullable Object> fields =
                    resolveFields(json.has("attributes") ? json.map("attributes") : json.fields(), name -> {
                        Attribute field = declared.get(name);
                        return field == null ? DataType.Primitive.STRING : field.type();
                    });
            fillMandatory(fields, declared.values());
            return ImmutableMap.of("typeName", struct.typeName(), "attributes", fields);
        }
        return value;
    }

    private static List<Object> resolveEach(List<?> list, Function<Object, @Nullable Object> resolver) {
        return list.stream()
                .filter(Objects::nonNull)
                .map(resolver)
                .filter(Objects::nonNull)
                .toList();
    }

    private Map<String, @Nullable Object> resolveFields(
            Map<String, @Nullable Object> fields, Function<String, DataType> types) {
        Map<String, @Nullable Object> resolved = new LinkedHashMap<>();
        fields.forEach((name, value) -> resolved.put(name, resolve(value, types.apply(name))));
        return resolved;
    }

    /** Null if the link or its target is deleted, or if the target's type is one that the graph cannot hold. */
    private @Nullable Reference reference(Object value) {
        JsonObject json = JsonObject.of(value);
        String guid = json.optionalText("guid");
        ExportIndex.Known known = guid == null ? null : index.find(guid);
        if (ExportedEntity.isDeleted(json, "entityStatus")
                || ExportedEntity.isDeleted(json, "relationshipStatus")
                || (guid != null && index.isGone(guid))) {
            return null;
        }
        EntityType type = model.find(known == null ? json.text("typeName") : known.typeName());
        if (type == null) {
            return null;
        }
        String key = requireNonNullElse(type.nameAttribute(), EntityType.QUALIFIED_NAME);
        Object name = known != null
                ? known.name()
                : json.map("uniqueAttributes").getOrDefault(key, json.fields().get(key));
        boolean imported = known != null && !known.shell();
        if (name == null && !imported) {
            unnamed = true;
            return null;
        }
        if (known != null) {
            targets.add(known.entry());
        }
        return new Reference(
                imported ? guid : null,
                type.name(),
                name == null ? Map.of() : Map.of(key, name),
                json.optionalText("relationshipType"));
    }

    /** Without the classifications that Atlas propagated from other entities. */
    private static Map<String, Object> annotations(ExportedEntity entity) {
        Map<String, Object> annotations = new LinkedHashMap<>(entity.draft().annotations());
        if (annotations.get("classifications") instanceof List<?> all) {
            annotations.put(
                    "classifications",
                    all.stream()
                            .filter(each -> {
                                String origin = JsonObject.of(each).optionalText("entityGuid");
                                return origin == null || origin.equals(entity.guid());
                            })
                            .toList());
        }
        return annotations;
    }
}
