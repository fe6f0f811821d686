package dev.topple.engine;

import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import dev.topple.graph.Link;
import dev.topple.graph.Node;
import dev.topple.graph.QualifiedName;
import dev.topple.model.type.End;
import dev.topple.model.type.EntityType;
import dev.topple.model.type.NameFormat;
import dev.topple.order.Moment;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Moves between containers, such as that of a table to another database. Hive says so only in a later message, but the
 * new name shows it at once. Waiting would rename the alias within its old schema, perhaps onto another table's alias.
 */
final class Containers {
    /** An entity is now named after the container {@code name}, which it reaches through one of {@code ends}. */
    record Move(List<End> ends, String name, String separator) {}

    /** No other character is taken for one: {@code old_orders} is not {@code orders} in {@code old}. */
    private static final String SEPARATORS = "./";

    private final Transaction tx;

    Containers(Transaction tx) {
        this.tx = tx;
    }

    /** Null unless the new name is a container's, a separator and the entity's own, and the former name was not in there. */
    @Nullable
    Move moveOf(
            Node node, EntityType type, @Nullable String ownName, String formerName, @Nullable String formerOwnName) {
        QualifiedName name = QualifiedName.of(node.name());
        int cut = ownName == null ? -1 : name.stem().length() - ownName.length() - 1;
        if (ownName == null
                || cut < 1
                || !name.stem().endsWith(ownName)
                || SEPARATORS.indexOf(name.stem().charAt(cut)) < 0) {
            return null;
        }
        QualifiedName container = new QualifiedName(name.stem().substring(0, cut), name.namespace());
        String separator = name.stem().substring(cut, cut + 1);
        List<End> ends = type.ends().values().stream()
                .filter(Containers::leadsToContainer)
                .toList();
        return !formerName.contains(separator)
                        || wasIn(container, separator, formerName, formerOwnName)
                        || ends.isEmpty()
                ? null
                : new Move(ends, container.stem() + container.namespace(), separator);
    }

    /** The start of a name does not tell: {@code shop.eu.orders} was in {@code shop.eu} if its own name was {@code orders}. */
    private static boolean wasIn(QualifiedName container, String separator, String name, @Nullable String ownName) {
        String stem = QualifiedName.of(name).stem();
        return container.hasChild(name, separator)
                && (ownName == null
                        || !stem.endsWith(separator + ownName)
                        || stem.equals(container.stem() + separator + ownName));
    }

    /** Links the entity to its new container, so that dropping the old one cannot take it. */
    void follow(Node node, Move move, String formerName, Moment moment) {
        for (End end : move.ends()) {
            Node old = single(node, end);
            if (old != null && QualifiedName.of(old.name()).hasChild(formerName, move.separator())) {
                Node container = tx.state.live(old.typeName(), move.name());
                tx.linker.repoint(
                        node,
                        end,
                        container != null ? container : tx.entities.createShell(old.typeName(), move.name()),
                        moment.stamp());
            }
        }
    }

    /**
     * Moves an alias to whatever shows its source's new container in the same catalog, and adds the slots that change.
     *
     * @return false if nothing does
     */
    boolean moveAlias(
            Node alias, EntityType type, NameFormat format, Move move, Map<String, String> slots, Moment moment) {
        for (End end : hops(type, format.slots())) {
            Node old = single(alias, end);
            EntityType oldType = old == null ? null : tx.model.find(old.typeName());
            End shows = oldType == null
                    ? null
                    : oldType.ends().values().stream()
                            .filter(each -> move.ends().stream()
                                            .anyMatch(sourceEnd ->
                                                    sourceEnd.farType().equals(each.farType())
                                                            && !each.farType().equals(end.farType()))
                                    && each.is(End.Trait.SINGLE))
                            .findFirst()
                            .orElse(null);
            if (old == null || oldType == null || shows == null) {
                continue;
            }
            String prefix = end.name() + ".";
            List<String> paths = format.slots().stream()
                    .filter(slot -> slot.startsWith(prefix))
                    .map(slot -> slot.substring(prefix.length()))
                    .toList();
            Node next = counterpart(old, shows, hops(oldType, paths), move);
            if (next == null) {
                return false;
            }
            tx.linker.repoint(alias, end, next, moment.stamp());
            paths.forEach(path -> slots.compute(prefix + path, (slot, unused) -> valueAt(next, path)));
            slots.putIfAbsent(prefix + "name", QualifiedName.of(move.name()).stem());
        }
        return true;
    }

    /** The schema beside the old one that is linked to the new database, or else one of its name that is linked to none. */
    private @Nullable Node counterpart(Node old, End shows, List<End> toCatalog, Move move) {
        Node container = tx.state.live(shows.farType(), move.name());
        Stream<Link> showing = container == null
                ? Stream.empty()
                : Streams.stream(tx.graph.links(container.guid(), shows.role().opposite()));
        return showing.map(link -> tx.graph.existing(link.other()))
                .filter(candidate -> areSiblings(old, candidate, toCatalog))
                .findFirst()
                .orElseGet(() -> {
                    QualifiedName around = withoutOwnName(old);
                    Node named = tx.state.live(
                            old.typeName(),
                            around.stem() + QualifiedName.of(move.name()).stem() + around.namespace());
                    return named != null && single(named, shows) == null ? named : null;
                });
    }

    /** In the same catalog: by link, or else by names that differ only in their own part. */
    private boolean areSiblings(Node one, Node other, List<End> toCatalog) {
        for (End end : toCatalog) {
            Node first = single(one, end);
            Node second = single(other, end);
            if (first != null && second != null) {
                return first.guid().equals(second.guid());
            }
        }
        return withoutOwnName(one).equals(withoutOwnName(other));
    }

    private QualifiedName withoutOwnName(Node node) {
        QualifiedName name = QualifiedName.of(node.name());
        String own = valueAt(node, "name");
        int cut = own != null && name.stem().endsWith(own)
                ? name.stem().length() - own.length()
                : name.stem().lastIndexOf('.') + 1;
        return new QualifiedName(name.stem().substring(0, cut), name.namespace());
    }

    /** The ends with which these slot paths begin. */
    private static List<End> hops(EntityType type, List<String> paths) {
        return paths.stream()
                .filter(path -> path.contains("."))
                .map(path -> path.substring(0, path.indexOf('.')))
                .distinct()
                .flatMap(name -> type.endsNamed(name).stream())
                .filter(Containers::leadsToContainer)
                .toList();
    }

    /** An owner is none: when a table is renamed, its columns get their new names first, and stay with it. */
    private static boolean leadsToContainer(End end) {
        return end.is(End.Trait.SINGLE) && !end.is(End.Trait.OWNED) && !end.is(End.Trait.OWNS);
    }

    /** The text at a path such as {@code trinoschema.catalog.name}, if the graph has it. */
    @Nullable
    String valueAt(Node start, String path) {
        List<String> steps = Splitter.on('.').splitToList(path);
        Node node = start;
        for (String step : steps.subList(0, steps.size() - 1)) {
            EntityType type = tx.model.find(node.typeName());
            Node from = node;
            node = type == null
                    ? null
                    : type.endsNamed(step).stream()
                            .map(end -> single(from, end))
                            .filter(Objects::nonNull)
                            .findFirst()
                            .orElse(null);
            if (node == null) {
                return null;
            }
        }
        return Attributes.text(tx.graph.body(node.guid()).attributes(), steps.get(steps.size() - 1));
    }

    private @Nullable Node single(Node node, End end) {
        Iterator<Link> links = tx.graph.links(node.guid(), end.role());
        return links.hasNext() ? tx.graph.existing(links.next().other()) : null;
    }
}
