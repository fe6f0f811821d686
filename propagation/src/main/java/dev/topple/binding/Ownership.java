package dev.topple.binding;

import static java.util.stream.Collectors.toCollection;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.topple.model.type.End;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;

/** Who owns whom within one message. */
public final class Ownership {
    private Ownership() {}

    /** Adds to a set all that its members own. */
    public static void spread(List<Write> writes, Set<Write> members) {
        descend(writes, members, (owner, owned) -> members.add(owned));
    }

    /** Visits what {@code roots} own, and goes on below each one for which {@code visit} is true. */
    public static void descend(List<Write> writes, Collection<Write> roots, BiPredicate<Write, Write> visit) {
        ListMultimap<Write, Write> owns = ArrayListMultimap.create();
        for (Write write : writes) {
            for (Relation relation : write.relations()) {
                for (Target target : relation.targets()) {
                    if (target.write() != null && target.ends().get(0).is(End.Trait.OWNS)) {
                        owns.put(write, target.write());
                    } else if (target.write() != null && target.ends().get(0).is(End.Trait.OWNED)) {
                        owns.put(target.write(), write);
                    }
                }
            }
        }
        Deque<Write> owners = writes.stream().filter(roots::contains).collect(toCollection(ArrayDeque::new));
        while (!owners.isEmpty()) {
            Write owner = owners.poll();
            owns.get(owner).stream().filter(owned -> visit.test(owner, owned)).forEach(owners::add);
        }
    }
}
