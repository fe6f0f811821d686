package dev.topple.engine;

import static java.util.stream.Collectors.toCollection;

import dev.topple.binding.Ownership;
import dev.topple.binding.Relation;
import dev.topple.binding.Write;
import dev.topple.graph.Node;
import dev.topple.model.entity.Guid;
import dev.topple.model.type.End;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Settles a message that holds one entity more than once. For each list, one copy counts: one that lists something
 * before an empty stub, then one of the message's own entities before a referred one, and then the last. A column that
 * only another copy of its table lists would otherwise stay, because it names the table itself.
 */
final class Copies {
    private record Place(Guid guid, String relationName) {}

    private record Sent(Write write, Relation relation) {}

    private static final Comparator<Sent> RANK = Comparator.comparing(
                    (Sent copy) -> !copy.relation().targets().isEmpty())
            .thenComparing(copy -> !copy.write().isReferred())
            .thenComparingInt(copy -> copy.write().ordinal());

    private final Transaction tx;
    private final Resolver resolver;

    Copies(Transaction tx, Resolver resolver) {
        this.tx = tx;
        this.resolver = resolver;
    }

    /**
     * Runs once all the message's links are made.
     *
     * @param link applies one relation of a write again, over the links that the entity has by now
     * @return the writes that another copy has taken back, with all that they own
     */
    Set<Write> settle(List<Write> writes, BiConsumer<Write, Relation> link) {
        Map<Place, List<Sent>> byPlace = new LinkedHashMap<>();
        for (Write write : writes) {
            for (Relation relation : write.relations()) {
                byPlace.computeIfAbsent(
                                new Place(resolver.nodeOf(write).guid(), relation.name()), unused -> new ArrayList<>())
                        .add(new Sent(write, relation));
            }
        }
        Set<Guid> disowned = new HashSet<>();
        byPlace.forEach((place, copies) -> {
            if (copies.size() == 1) {
                return;
            }
            Sent best = Collections.max(copies, RANK);
            if (!best.relation().appends()) {
                Set<Guid> dropped = targets(copies);
                dropped.removeAll(targets(List.of(best)));
                dropped.forEach(
                        far -> tx.linker.disclaim(place.guid(), best.relation().ends(), far));
                if (best.relation().ends().get(0).is(End.Trait.OWNS)) {
                    disowned.addAll(dropped);
                }
            }
            link.accept(best.write(), best.relation());
        });
        Set<Write> takenBack = writes.stream()
                .filter(write -> disowned.contains(resolver.nodeOf(write).guid()))
                .collect(toCollection(HashSet::new));
        Ownership.spread(writes, takenBack);
        return takenBack;
    }

    private Set<Guid> targets(List<Sent> copies) {
        return copies.stream()
                .flatMap(copy -> copy.relation().targets().stream())
                .map(target -> resolver.resolve(target).node())
                .filter(Objects::nonNull)
                .map(Node::guid)
                .collect(toCollection(HashSet::new));
    }
}
