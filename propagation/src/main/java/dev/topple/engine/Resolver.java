package dev.topple.engine;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import dev.topple.binding.IgnoreRules;
import dev.topple.binding.Ownership;
import dev.topple.binding.Target;
import dev.topple.binding.Write;
import dev.topple.engine.Lookup.Found;
import dev.topple.graph.NameEntry;
import dev.topple.graph.Node;
import dev.topple.graph.Tombstone;
import dev.topple.model.entity.Guid;
import dev.topple.model.hook.Reference;
import dev.topple.model.hook.Refusal;
import dev.topple.model.hook.Refusal.Reason;
import dev.topple.model.type.EntityType;
import dev.topple.model.wire.JsonObject;
import dev.topple.order.Tombstones;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns the references of one message into entities, making shells for names that nothing holds. */
final class Resolver {
    /**
     * Where a reference leads.
     *
     * @param node null if the link is not to be made
     * @param fresh the entity is new in this message, so it has no stored links
     * @param formerName the name that the reference gave, if it followed a {@code rename}
     * @param deletion what took the target since, if that is why the link is not made
     */
    record Resolved(
            Target target,
            String typeName,
            @Nullable Node node,
            boolean fresh,
            @Nullable String formerName,
            @Nullable Tombstone rename,
            @Nullable Tombstone deletion) {
        static Resolved to(Target target, Node node, boolean fresh) {
            return new Resolved(target, node.typeName(), node, fresh, null, null, null);
        }

        static Resolved nowhere(Target target, String typeName, @Nullable Tombstone deletion) {
            return new Resolved(target, typeName, null, false, null, null, deletion);
        }
    }

    private record Skipped(Found found, @Nullable Tombstone tombstone) {}

    private final Transaction tx;
    private final IgnoreRules ignoreRules;
    private final boolean importing;
    private final Map<Write, Skipped> skipped = new HashMap<>();
    private final BitSet fresh = new BitSet();
    private @Nullable Node[] nodes = {};

    Resolver(Transaction tx, IgnoreRules ignoreRules, boolean importing) {
        this.ignoreRules = ignoreRules;
        this.tx = tx;
        this.importing = importing;
    }

    void expect(int writes) {
        nodes = new Node[writes];
    }

    void late(Write write, Found found, @Nullable Tombstone tombstone) {
        skipped.put(write, new Skipped(found, tombstone));
    }

    /** The owned children that come with a late write are late too. */
    void spreadLateness(List<Write> writes) {
        if (!skipped.isEmpty()) {
            Ownership.descend(writes, Set.copyOf(skipped.keySet()), (owner, owned) -> {
                return skipped.putIfAbsent(
                                owned,
                                new Skipped(
                                        find(owned),
                                        requireNonNull(skipped.get(owner)).tombstone()))
                        == null;
            });
        }
    }

    /** What is ignored today may have been stored before, and must not drop out of its owner's list. */
    void ignore(Write write) {
        skipped.put(write, new Skipped(find(write), null));
    }

    private Found find(Write write) {
        return write.name() == null ? Found.NOTHING : tx.lookup.byName(write.type(), write.name());
    }

    boolean isSkipped(Write write) {
        return skipped.containsKey(write);
    }

    void written(Write write, Node node, boolean isFresh) {
        nodes[write.ordinal()] = node;
        fresh.set(write.ordinal(), isFresh);
    }

    /** A later rename in the same message may have replaced what this wrote, or deleted it with its owner. */
    void followTwin(Write write) {
        Node written = nodes[write.ordinal()];
        Node stored = written == null ? null : tx.graph.node(written.guid());
        Node survivor = written == null || (stored != null && !stored.deleted())
                ? stored
                : tx.state.live(written.typeName(), written.name());
        if (survivor == null) {
            ignore(write);
        } else {
            written(write, survivor, false);
        }
    }

    Node nodeOf(Write write) {
        return requireNonNull(nodes[write.ordinal()]);
    }

    boolean isFresh(Write write) {
        return fresh.get(write.ordinal());
    }

    Resolved resolve(Target target) {
        Write write = target.write();
        if (write != null) {
            Skipped skip = skipped.get(write);
            return skip == null ? Resolved.to(target, nodeOf(write), isFresh(write)) : toSkipped(target, write, skip);
        }
        Reference reference = target.reference();
        Node byGuid = tx.lookup.byGuid(reference.guid());
        if (byGuid != null) {
            return byGuid.deleted()
                    ? Resolved.nowhere(target, byGuid.typeName(), null)
                    : Resolved.to(target, byGuid, false);
        }
        if (reference.guid() != null
                && (reference.uniqueAttributes().isEmpty() || !(importing || Lookup.yieldsToName(reference.guid())))) {
            throw new Refusal(
                    Reason.BAD_REFERENCE,
                    "guid",
                    "no entity has the guid " + JsonObject.describe(reference.guid()) + ".");
        }
        Found found = tx.lookup.byAttributes(reference);
        if (found.name() == null) {
            throw new Refusal(Reason.BAD_REFERENCE, "uniqueAttributes", "no entity has them all.");
        }
        return toName(target, orFormerHolder(found, found.name()), found.name(), !ignoreRules.ignoresName(target));
    }

    /** A late reference by a supertype may mean an entity of a subtype that has been deleted or renamed since. */
    private Found orFormerHolder(Found found, String name) {
        EntityType type = found.node() == null && tx.tombstones.mayBeLate() ? tx.model.find(found.typeName()) : null;
        for (String typeName : type == null ? List.<String>of() : type.family()) {
            NameEntry entry = tx.state.names().get(typeName, name);
            Tombstones.Fate fate = entry.tombstone() == null ? null : tx.tombstones.fate(typeName, name, entry);
            if (fate != null && (fate.deletion() != null || fate.rename() != null)) {
                return new Found(typeName, name, entry, null);
            }
        }
        return found;
    }

    /** A skipped entity is linked to only as far as the graph has it. */
    private Resolved toSkipped(Target target, Write write, Skipped skip) {
        Found found = skip.found();
        if (found.name() == null || (found.node() != null && found.node().deleted())) {
            return Resolved.nowhere(target, write.type().name(), null);
        }
        Resolved resolved = toName(target, tx.lookup.byName(write.type(), found.name()), found.name(), false);
        boolean wentWithOwner = resolved.node() == null
                && resolved.deletion() == null
                && skip.tombstone() != null
                && skip.tombstone().renamedTo() == null;
        return wentWithOwner ? Resolved.nowhere(target, resolved.typeName(), skip.tombstone()) : resolved;
    }

    private Resolved toName(Target target, Found found, String name, boolean mayMakeShell) {
        Tombstones.Fate fate = tx.tombstones.fate(found.typeName(), name, found.entry());
        Guid holder = fate.entry().holder();
        if (fate.deletion() != null || (holder == null && !mayMakeShell)) {
            return Resolved.nowhere(target, found.typeName(), fate.deletion());
        }
        if (fate.rename() == null && found.node() != null) {
            return Resolved.to(target, found.node(), false);
        }
        Node node = holder == null ? tx.entities.createShell(found.typeName(), fate.name()) : tx.graph.existing(holder);
        return new Resolved(target, node.typeName(), node, holder == null, name, fate.rename(), null);
    }

    /** An attribute's value with {@code {"guid", "typeName"}} for each reference, and null for those that led nowhere. */
    static @Nullable Object withGuids(@Nullable Object value, List<Resolved> targets) {
        Map<Target, Node> nodes = new HashMap<>();
        targets.stream()
                .filter(resolved -> resolved.node() != null)
                .forEach(resolved -> nodes.put(resolved.target(), resolved.node()));
        return withGuids(value, nodes);
    }

    private static @Nullable Object withGuids(@Nullable Object value, Map<Target, Node> nodes) {
        if (value instanceof Target target) {
            Node node = nodes.get(target);
            return node == null ? null : ImmutableMap.of("guid", node.guid().toString(), "typeName", node.typeName());
        }
        if (value instanceof List<?> list) {
            return list.stream()
                    .map(element -> withGuids(element, nodes))
                    .filter(Objects::nonNull)
                    .toList();
        }
        if (value instanceof Map<?, ?> map) {
            Map<Object, @Nullable Object> replaced = new LinkedHashMap<>();
            map.forEach((key, entry) -> replaced.put(key, withGuids(entry, nodes)));
            return replaced;
        }
        return value;
    }
}
