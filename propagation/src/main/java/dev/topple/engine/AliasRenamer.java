package dev.topple.engine;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import dev.topple.binding.Names;
import dev.topple.graph.Link;
import dev.topple.graph.Node;
import dev.topple.model.entity.Guid;
import dev.topple.model.type.End;
import dev.topple.model.type.EntityType;
import dev.topple.model.type.NameFormat;
import dev.topple.order.Moment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Carries one rename along the ends that propagate it. An alias's name is taken apart by its type's format, with the
 * values that the graph knows, and put together again with those that changed.
 */
final class AliasRenamer {
    private static final String NAME = "name";

    /**
     * An entity has a new name.
     *
     * @param aliases the neighbours that knew it by the former name. A twin's know the new one already.
     * @param late true if they only catch up with a rename that was done before
     */
    record Rename(
            Guid guid,
            String formerName,
            Map<String, Object> formerAttributes,
            Moment moment,
            Set<Guid> aliases,
            boolean late) {}

    /** The slots of an entity's name, by path from that entity, before and after. */
    private record Change(Guid guid, Map<String, String> before, Map<String, String> after) {}

    private final Transaction tx;
    private final Rename rename;
    private final Containers containers;
    private final Set<Guid> visited = new HashSet<>();
    private final Deque<Change> changes = new ArrayDeque<>();

    AliasRenamer(Transaction tx, Rename rename) {
        this.tx = tx;
        this.rename = rename;
        this.containers = new Containers(tx);
    }

    void run() {
        Node source = live(rename.guid());
        EntityType type = source == null ? null : tx.model.find(source.typeName());
        if (source == null || type == null) {
            return;
        }
        Map<String, Object> attributes = tx.graph.body(source.guid()).attributes();
        Containers.Move move = containers.moveOf(
                source,
                type,
                Attributes.text(attributes, NAME),
                rename.formerName(),
                Attributes.text(rename.formerAttributes(), NAME));
        if (move != null && !rename.late()) {
            containers.follow(source, move, rename.formerName(), rename.moment());
        }
        visited.add(source.guid());
        spread(
                new Change(
                        source.guid(),
                        slots(type, rename.formerName(), rename.formerAttributes()),
                        slots(type, source.name(), attributes)),
                rename.aliases()::contains,
                move);
        while (!changes.isEmpty()) {
            spread(changes.poll(), alias -> true, null);
        }
    }

    private static Map<String, String> slots(EntityType type, String name, Map<String, Object> attributes) {
        Map<String, String> slots = new HashMap<>();
        attributes.forEach((attribute, value) -> {
            if (value instanceof String text) {
                slots.put(attribute, text);
            }
        });
        Map<String, String> parsed =
                type.nameFormat() == null ? null : type.nameFormat().parse(name, slots);
        return parsed == null ? slots : parsed;
    }

    private void spread(Change change, Predicate<Guid> concerned, Containers.@Nullable Move move) {
        Node node = live(change.guid());
        EntityType type = node == null ? null : tx.model.find(node.typeName());
        for (End end : type == null ? List.<End>of() : type.endsWith(End.Trait.PROPAGATES_RENAME)) {
            for (Link link : ImmutableList.copyOf(tx.graph.links(change.guid(), end.role()))) {
                Node alias = concerned.test(link.other()) ? live(link.other()) : null;
                if (alias != null
                        && !rename.moment().isLateFor(link.stamp())
                        && !rename.moment().isLateFor(alias.stamp())
                        && visited.add(alias.guid())) {
                    rename(alias, end, change, move);
                }
            }
        }
    }

    private void rename(Node alias, End end, Change change, Containers.@Nullable Move move) {
        EntityType type = tx.model.find(alias.typeName());
        NameFormat format = type == null ? null : type.nameFormat();
        End back = type == null ? null : type.ends().get(end.role().opposite());
        if (type == null || format == null || back == null) {
            return;
        }
        Map<String, String> known = beyond(back.name(), change.before());
        Map<String, String> next = beyond(back.name(), change.after());
        Map<String, @Nullable Object> sent = new LinkedHashMap<>();
        end.renamedAttributes().forEach((source, target) -> {
            String value = change.after().get(source);
            if (value != null && !value.equals(change.before().get(source))) {
                next.put(target, value);
                sent.put(target, value);
            }
        });
        next.entrySet().removeAll(known.entrySet());
        if (next.keySet().stream().noneMatch(format.slots()::contains) && move == null) {
            return;
        }
        Map<String, String> before = parse(alias, format, known, next.keySet());
        if (before == null) {
            return;
        }
        if (move != null && !containers.moveAlias(alias, type, format, move, next, rename.moment())) {
            tx.fallout.stranded(alias, rename.moment());
            return;
        }
        Map<String, String> after = new HashMap<>(before);
        after.putAll(next);
        String newName = format.fill(after);
        if (!newName.equals(alias.name())) {
            sent.put(EntityType.QUALIFIED_NAME, Names.of("the new name of " + alias.name(), newName));
            tx.renamer.move(alias, newName, sent, rename.moment());
            changes.add(new Change(alias.guid(), before, after));
        }
    }

    /** Tries all that is known, then only the slots that change, and then the format alone if that is not ambiguous. */
    private @Nullable Map<String, String> parse(
            Node alias, NameFormat format, Map<String, String> known, Set<String> changing) {
        for (String slot : format.slots()) {
            known.computeIfAbsent(slot, path -> containers.valueAt(alias, path));
        }
        Map<String, String> parsed = format.parse(alias.name(), known);
        if (parsed == null) {
            parsed = format.parse(alias.name(), Maps.filterKeys(known, changing::contains));
        }
        if (parsed == null) {
            parsed = format.parse(alias.name(), Map.of());
            if (parsed != null
                    && parsed.values().stream()
                            .anyMatch(value -> format.literals().stream()
                                    .anyMatch(literal -> !literal.isEmpty() && value.contains(literal)))) {
                return null;
            }
        }
        return parsed;
    }

    private static Map<String, String> beyond(String endName, Map<String, String> slots) {
        Map<String, String> prefixed = new HashMap<>();
        slots.forEach((path, value) -> prefixed.put(endName + "." + path, value));
        return prefixed;
    }

    /** A twin that a rename replaced is gone by the time its turn comes. */
    private @Nullable Node live(Guid guid) {
        Node node = tx.graph.node(guid);
        return node == null || node.deleted() ? null : node;
    }
}
