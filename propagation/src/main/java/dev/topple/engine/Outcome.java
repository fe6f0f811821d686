package dev.topple.engine;

import dev.topple.history.Cascade;
import dev.topple.model.entity.Deletion;
import java.util.List;

/**
 * What a transaction came to, in numbers.
 *
 * @param unknownTargets deletes and partial updates of names that nothing holds
 * @param lateWrites entities that were left alone because the graph has something newer
 * @param cascades those that it made or held
 * @param replacedTimes 1 if its time lay well past its receipt, so that its partition's last time stood in for it
 * @param ignoredRenames renames onto an entity that stands beside the renamed one, which cannot be true
 * @param sparedRoots entities that a delete named and left alone, because they were written after it
 */
public record Outcome(
        long events,
        int unknownTargets,
        int shells,
        int lateWrites,
        List<Cascade> cascades,
        int replacedTimes,
        int ignoredRenames,
        List<Deletion.Root> sparedRoots) {
    /** One in which nothing was replaced, ignored or spared. */
    public Outcome(long events, int unknownTargets, int shells, int lateWrites, List<Cascade> cascades) {
        this(events, unknownTargets, shells, lateWrites, cascades, 0, 0, List.of());
    }
}
