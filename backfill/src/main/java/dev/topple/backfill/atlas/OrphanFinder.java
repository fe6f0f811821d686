package dev.topple.backfill.atlas;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.topple.model.type.End;
import dev.topple.model.type.End.Trait;
import dev.topple.model.type.EntityType;
import dev.topple.model.type.Lifecycle;
import dev.topple.model.type.Model;
import dev.topple.model.wire.JsonObject;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds the entries of an export that are deleted, or that the delete rules would have taken with those. Atlas follows
 * ownership alone, so it keeps a process whose outputs are all deleted. No later delete would reach such a process here.
 */
final class OrphanFinder {
    /** An entry goes once the last of {@code guids} is gone. */
    private record Dependency(String entry, Set<String> guids) {}

    private final Model model;
    private final ListMultimap<String, String> guidsByEntry = ArrayListMultimap.create();
    private final ListMultimap<String, Dependency> dependenciesByGuid = ArrayListMultimap.create();
    private final Deque<String> going = new ArrayDeque<>();

    OrphanFinder(Model model) {
        this.model = model;
    }

    void add(String entry, List<ExportedEntity> entities) {
        ExportedEntity root = entities.get(0);
        entities.forEach(entity -> guidsByEntry.put(entry, entity.guid()));
        EntityType type = model.find(root.draft().typeName());
        if (root.deleted()) {
            going.add(entry);
        } else if (type != null) {
            Predicate<JsonObject> targetDeleted = link -> ExportedEntity.isDeleted(link, "entityStatus");
            Predicate<JsonObject> lost = targetDeleted.or(link -> ExportedEntity.isDeleted(link, "relationshipStatus"));
            depend(entry, keepers(root, type), lost);
            depend(entry, links(root, type, end -> end.is(Trait.OWNED)), lost);
            for (End end : type.ends().values()) {
                EntityType far = model.find(end.farType());
                if (end.is(Trait.INVERSE_COMPOSITE)
                        || (far != null && far.has(end.role().opposite(), Trait.PROPAGATES_DELETE))) {
                    depend(entry, links(root, type, end::equals), targetDeleted);
                }
            }
        }
    }

    /**
     * The entries that are not to be imported. Call it once, after the last {@link #add}.
     *
     * @param deleted says whether the archive has a guid as deleted
     */
    Set<String> find(Predicate<String> deleted) {
        dependenciesByGuid.keySet().stream().filter(deleted).forEach(this::lose);
        Set<String> gone = new HashSet<>();
        while (!going.isEmpty()) {
            String entry = going.remove();
            if (gone.add(entry)) {
                guidsByEntry.get(entry).forEach(this::lose);
            }
        }
        return gone;
    }

    private void lose(String guid) {
        for (Dependency dependency : dependenciesByGuid.get(guid)) {
            if (dependency.guids().remove(guid) && dependency.guids().isEmpty()) {
                going.add(dependency.entry());
            }
        }
    }

    /** An entity that never had such a link has lost none. */
    private void depend(String entry, List<JsonObject> links, Predicate<JsonObject> lost) {
        Dependency dependency = new Dependency(entry, new HashSet<>());
        links.stream()
                .filter(lost.negate())
                .forEach(link ->
                        dependency.guids().add(String.valueOf(link.fields().get("guid"))));
        dependency.guids().forEach(guid -> dependenciesByGuid.put(guid, dependency));
        if (!links.isEmpty() && dependency.guids().isEmpty()) {
            going.add(entry);
        }
    }

    /** The links that keep a managed entity: a process's outputs, or its inputs if it never had an output. */
    private static List<JsonObject> keepers(ExportedEntity entity, EntityType type) {
        Lifecycle lifecycle = type.lifecycle();
        List<JsonObject> first = links(entity, type, end -> lifecycle.keptBy().contains(end.role()));
        return first.isEmpty()
                ? links(entity, type, end -> lifecycle.otherwiseKeptBy().contains(end.role()))
                : first;
    }

    private static List<JsonObject> links(ExportedEntity entity, EntityType type, Predicate<End> chosen) {
        return entity.values(type).entrySet().stream()
                .filter(value -> type.endsNamed(value.getKey()).stream().anyMatch(chosen))
                .flatMap(value -> value.getValue() instanceof List<?> list
                        ? list.stream()
                        : Stream.<Object>ofNullable(value.getValue()))
                .filter(Map.class::isInstance)
                .map(JsonObject::of)
                .toList();
    }
}
