package dev.topple.model.typedef;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.topple.model.type.Spelling;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The definitions loaded so far, by name. */
final class Definitions {
    /** What early builds of Atlas called {@code businessMetadataDefs}. Files that they wrote still have this list. */
    private static final String NAMESPACES = "namespaceDefs";

    private final Map<String, Definition> byName = new TreeMap<>();

    /** Adds a typedef file. A definition replaces one of the same name. */
    void addAll(JsonNode file) {
        List<String> lists =
                Stream.of(Category.values()).map(Category::listName).toList();
        for (Map.Entry<String, JsonNode> field : file.properties()) {
            if (field.getValue().isArray()
                    && !lists.contains(field.getKey())
                    && !field.getKey().equals(NAMESPACES)) {
                throw new ModelException(
                        field.getKey().equals("patches")
                                ? "it holds patches, which belong in a folder named 'patches'."
                                : Spelling.unknown("list of definitions", field.getKey(), lists));
            }
        }
        for (Category category : Category.values()) {
            addList(file, category.listName(), category);
        }
        addList(file, NAMESPACES, Category.BUSINESS_METADATA);
    }

    private void addList(JsonNode file, String list, Category category) {
        for (ObjectNode json : Fields.objects(file, list)) {
            byName.put(Fields.text(json, "name"), new Definition(category, json));
        }
    }

    void replace(Definition definition) {
        byName.put(definition.name(), definition);
    }

    List<Definition> all() {
        return List.copyOf(byName.values());
    }

    List<Definition> all(Category category) {
        return byName.values().stream()
                .filter(definition -> definition.category() == category)
                .toList();
    }

    Definition get(String name) {
        Definition definition = byName.get(name);
        if (definition == null) {
            throw new ModelException(Spelling.unknown("type", name, byName.keySet()));
        }
        return definition;
    }

    Definition get(String name, Category category) {
        Definition definition = get(name);
        if (definition.category() != category) {
            throw new ModelException("'" + name + "' is one of the "
                    + definition.category().listName() + ", not of the " + category.listName() + ".");
        }
        return definition;
    }

    /** Every supertype of an entity type, each before its subtypes, and then the type itself. */
    List<Definition> lineage(String name) {
        Map<String, Definition> lineage = new LinkedHashMap<>();
        collect(name, new HashSet<>(), lineage);
        return List.copyOf(lineage.values());
    }

    private void collect(String name, Set<String> started, Map<String, Definition> finished) {
        if (finished.containsKey(name)) {
            return;
        }
        if (!started.add(name)) {
            throw new ModelException("'" + name + "' is its own supertype.");
        }
        Definition definition = get(name, Category.ENTITY);
        Fields.texts(definition.json(), "superTypes").forEach(parent -> collect(parent, started, finished));
        finished.put(name, definition);
    }

    /** Fails unless the entity type has or inherits an attribute or relationship end of this name. */
    void requireMember(String typeName, String member) {
        Set<String> ancestors = new HashSet<>();
        Set<String> members = new TreeSet<>();
        for (Definition ancestor : lineage(typeName)) {
            ancestors.add(ancestor.name());
            ancestor.json()
                    .path("attributeDefs")
                    .forEach(attribute -> members.add(attribute.path("name").asText()));
        }
        for (Definition relationship : all(Category.RELATIONSHIP)) {
            for (String token : List.of("endDef1", "endDef2")) {
                JsonNode end = relationship.json().path(token);
                if (ancestors.contains(end.path("type").asText())) {
                    members.add(end.path("name").asText());
                }
            }
        }
        if (!members.contains(member)) {
            throw new ModelException("'" + typeName + "' has " + Spelling.unknown("attribute or end", member, members));
        }
    }

    /** Runs a step of compiling one type, and adds the type's name to any error. */
    static <T> T within(Definition definition, Supplier<T> step) {
        try {
            return step.get();
        } catch (ModelException e) {
            throw new ModelException("Cannot load type '" + definition.name() + "': " + e.getMessage(), e);
        }
    }
}
