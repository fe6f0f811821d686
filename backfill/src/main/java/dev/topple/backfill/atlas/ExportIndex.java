package dev.topple.backfill.atlas;

import dev.topple.model.type.EntityType;
import dev.topple.model.type.Model;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What each guid of an archive stands for, and which entry holds it. */
final class ExportIndex {
    /** @param name null for a type with no unique attribute */
    record Known(String entry, String typeName, @Nullable Object name, boolean deleted, boolean shell) {}

    private final Model model;
    private final Map<String, Known> byGuid = new HashMap<>();
    private final OrphanFinder orphans;
    private Set<String> goneEntries = Set.of();

    ExportIndex(Model model) {
        this.model = model;
        orphans = new OrphanFinder(model);
    }

    void add(String entry, List<ExportedEntity> entities) {
        orphans.add(entry, entities);
        for (ExportedEntity entity : entities) {
            EntityType type = model.find(entity.draft().typeName());
            Object name = type == null ? null : entity.draft().attributes().get(type.nameAttribute());
            byGuid.putIfAbsent(
                    entity.guid(),
                    new Known(entry, entity.draft().typeName().intern(), name, entity.deleted(), entity.shell()));
        }
    }

    @Nullable
    Known find(String guid) {
        return byGuid.get(guid);
    }

    /** Call this after the last {@link #add}. */
    void findOrphans() {
        goneEntries = orphans.find(guid -> {
            Known known = byGuid.get(guid);
            return known != null && known.deleted();
        });
    }

    /** Whether the entity is deleted, or would have gone with one that is. */
    boolean isGone(String guid) {
        Known known = byGuid.get(guid);
        return known != null && (known.deleted() || goneEntries.contains(known.entry()));
    }
}
