package dev.topple.engine;

import static java.util.stream.Collectors.toCollection;

import dev.topple.binding.Ownership;
import dev.topple.binding.Relation;
import dev.topple.binding.Write;
import dev.topple.graph.Node;
import dev.topple.model.entity.Guid;
import dev.topple.model.type.End;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Settles a message that holds one entity more than once: the list of the last copy counts. A column that only an earlier
 * copy of its table lists would otherwise stay, because it names the table itself.
 */
final class Copies {
    private record Place(Guid guid, String relationName) {}

    private record Sent(Write write, Relation relation) {}

    private final Transaction tx;
    private final Resolver resolver;

    Copies(Transaction tx, Resolver resolver) {
        this.tx = tx;
        this.resolver = resolver;
    }

    /**
     * Runs once all the message's links are made.
     *
     * @param link applies one relation of a write
     * @return the writes that a later copy has taken back, with all that they own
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
            Sent last = copies.get(copies.size() - 1);
            if (copies.size() > 1 && !last.relation().appends()) {
                Set<Guid> dropped = targets(copies);
                dropped.removeAll(targets(List.of(last)));
                dropped.forEach(
                        far -> tx.linker.disclaim(place.guid(), last.relation().ends(), far));
                link.accept(last.write(), last.relation());
                if (last.relation().ends().get(0).is(End.Trait.OWNS)) {
                    disowned.addAll(dropped);
                }
            }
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
