package dev.topple.engine;

import static java.util.Objects.requireNonNullElse;

import dev.topple.binding.Names;
import dev.topple.graph.GraphState;
import dev.topple.graph.NameEntry;
import dev.topple.graph.Node;
import dev.topple.model.entity.Guid;
import dev.topple.model.hook.Reference;
import dev.topple.model.hook.Refusal;
import dev.topple.model.hook.Refusal.Reason;
import dev.topple.model.type.EntityType;
import dev.topple.model.type.Model;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds entities by guid, and by unique attributes: under the exact type first, and then under its subtypes. */
final class Lookup {
    /**
     * A name and what holds it.
     *
     * @param name null if nothing was found and the reference gave no name
     */
    record Found(
            String typeName,
            @Nullable String name,
            NameEntry entry,
            @Nullable Node node) {
        static final Found NOTHING = new Found("", null, NameEntry.UNKNOWN, null);
    }

    private final Model model;
    private final GraphState state;

    Lookup(Model model, GraphState state) {
        this.model = model;
        this.state = state;
    }

    /** Soft-deleted entities too. */
    @Nullable
    Node byGuid(@Nullable String text) {
        Guid guid = Guid.parse(text);
        return guid == null ? null : state.graph().node(guid);
    }

    Found of(Node node) {
        return new Found(node.typeName(), node.name(), state.names().get(node.typeName(), node.name()), node);
    }

    Found byName(EntityType type, String name) {
        Found exact = exactly(type.name(), name);
        for (int i = 1; exact.node() == null && i < type.family().size(); i++) {
            Found subtype = exactly(type.family().get(i), name);
            if (subtype.node() != null) {
                return subtype;
            }
        }
        return exact;
    }

    private Found exactly(String typeName, String name) {
        NameEntry entry = state.names().get(typeName, name);
        return new Found(
                typeName,
                name,
                entry,
                entry.holder() == null ? null : state.graph().existing(entry.holder()));
    }

    /** All the unique attributes that the reference gives must match. */
    Found byAttributes(Reference reference) {
        EntityType type = Names.type(model, requireNonNullElse(reference.typeName(), ""));
        Map<String, String> given = Names.unique(type, reference);
        String name = given.remove(type.nameAttribute());
        Found found = name != null
                ? byName(type, name)
                : byOtherAttribute(type, given.entrySet().iterator().next());
        Node node = found.node();
        return node == null
                        || given.isEmpty()
                        || node.shell()
                        || given.entrySet().stream().allMatch(unique -> has(node, unique.getKey(), unique.getValue()))
                ? found
                : Found.NOTHING;
    }

    private Found byOtherAttribute(EntityType type, Map.Entry<String, String> unique) {
        return type.family().stream()
                .map(typeName -> holderOf(typeName, unique.getKey(), unique.getValue()))
                .filter(Objects::nonNull)
                .findFirst()
                .map(this::of)
                .orElse(Found.NOTHING);
    }

    /** Further unique attributes are indexed as names of the type {@code type.attribute}, and checked when they are read. */
    @Nullable
    Node holderOf(String typeName, String attribute, String value) {
        Guid guid = state.names().get(typeName + "." + attribute, value).holder();
        Node node = guid == null ? null : state.graph().node(guid);
        return node != null && !node.deleted() && has(node, attribute, value) ? node : null;
    }

    void index(Node node, String attribute, String value) {
        state.names().put(node.typeName() + "." + attribute, value, NameEntry.UNKNOWN.heldBy(node.guid()));
    }

    private boolean has(Node node, String attribute, String value) {
        Object stored = state.graph().body(node.guid()).attributes().get(attribute);
        return stored != null && value.equals(stored.toString());
    }

    /** The target of a partial update or a delete. A guid that Topple never gave out yields to the name beside it. */
    Found target(Reference reference) {
        if (reference.typeName() != null) {
            Names.type(model, reference.typeName());
        }
        Node node = byGuid(reference.guid());
        if (node != null) {
            if (reference.typeName() != null && !model.isA(node.typeName(), reference.typeName())) {
                throw new Refusal(
                        Reason.BAD_REFERENCE,
                        "guid",
                        "it is that of a " + node.typeName() + ", not of a " + reference.typeName() + ".");
            }
            return node.deleted() ? Found.NOTHING : of(node);
        }
        if (reference.uniqueAttributes().isEmpty()
                && reference.guid() != null
                && reference.guid().startsWith("-")) {
            throw new Refusal(
                    Reason.BAD_REFERENCE, "guid", "a guid that is local to the message names no stored entity.");
        }
        if (reference.uniqueAttributes().isEmpty() && reference.guid() != null && yieldsToName(reference.guid())) {
            throw new Refusal(
                    Reason.BAD_REFERENCE,
                    "guid",
                    "no entity has this guid, and Topple did not give it out. Add its qualifiedName under uniqueAttributes.");
        }
        return reference.uniqueAttributes().isEmpty() || !yieldsToName(reference.guid())
                ? Found.NOTHING
                : byAttributes(reference);
    }

    /** For a guid that no entity has. A producer may have looked it up in Atlas, but one of Topple's means an entity that is gone. */
    static boolean yieldsToName(@Nullable String text) {
        Guid guid = Guid.parse(text);
        return guid == null || !Ids.isDerived(guid);
    }

    /** As {@link #target}, but a supertype and a name that fit several entities are refused: a guess could be a wrong delete. */
    Found toDelete(Reference reference) {
        Found found = target(reference);
        Node node = found.node();
        if (node != null
                && reference.typeName() != null
                && !node.typeName().equals(reference.typeName())
                && byGuid(reference.guid()) == null) {
            List<String> holders = Names.type(model, reference.typeName()).family().stream()
                    .filter(typeName -> state.live(typeName, node.name()) != null)
                    .toList();
            if (holders.size() > 1) {
                throw new Refusal(
                        Reason.BAD_REFERENCE,
                        "typeName",
                        "entities of the types " + holders + " all have this name. Name one of these types.");
            }
        }
        return found;
    }
}
