package dev.topple.stream;

import dev.topple.model.entity.Source;
import dev.topple.recovery.GraphProof;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Remembers, across the tasks that come and go on this instance, what has been tried on each estate's graph, so that
 * each cure is tried once and then the next. Safe for several threads.
 */
final class Repairs {
    /** Damage that long after the last counts as a new case. */
    private static final Duration FORGOTTEN_AFTER = Duration.ofDays(1);

    /** What is left to try when a task meets a damaged record. */
    enum Cure {
        RESTORE,
        REBUILD,
        /** A graph that has just been rebuilt is the journal's, so the damage is the work of a bug. */
        NONE
    }

    /** @param record the journal record that met the damage, if it was one */
    private record Case(Cure cure, @Nullable Source record, long time) {}

    private final Map<Integer, GraphProof.Copy> copies = new HashMap<>();
    private final Set<Integer> toRebuild = new HashSet<>();
    private final Map<Integer, Case> cases = new HashMap<>();

    /** The state folder has no copy of the estate's graph. */
    synchronized void startedEmpty(int partition) {
        copies.putIfAbsent(partition, GraphProof.Copy.READ_SINCE_START);
    }

    /**
     * The estate's local copy has failed its proof, so the next one comes from the changelog.
     *
     * @param explainsDamage the copy had changed on disk, so the damage that was met says nothing of the changelog or the record
     */
    synchronized void wiped(int partition, boolean explainsDamage) {
        copies.put(partition, GraphProof.Copy.READ_AGAIN);
        if (explainsDamage) {
            cases.remove(partition);
            toRebuild.remove(partition);
        }
    }

    synchronized GraphProof.Copy copy(int partition) {
        return copies.getOrDefault(partition, GraphProof.Copy.KEPT);
    }

    /** Whether the estate's graph must be rebuilt even if it adds up. */
    synchronized boolean mustRebuild(int partition) {
        return toRebuild.contains(partition);
    }

    /** The graph has proved itself or is being rebuilt. The next task on it starts from the first cure again. */
    synchronized void settled(int partition) {
        copies.remove(partition);
        toRebuild.remove(partition);
    }

    /**
     * The first cure needs no note: the next task proves the graph, and has it restored if it has changed on disk.
     * Only the same record leads to the next cure, so that a bad disk never costs one.
     */
    synchronized Cure damaged(int partition, @Nullable Source record) {
        long now = System.currentTimeMillis();
        Case last = cases.get(partition);
        Cure cure =
                last == null || !Objects.equals(last.record(), record) || now - last.time() > FORGOTTEN_AFTER.toMillis()
                        ? Cure.RESTORE
                        : last.cure() == Cure.RESTORE ? Cure.REBUILD : Cure.NONE;
        cases.put(partition, new Case(cure, record, now));
        if (cure == Cure.REBUILD) {
            toRebuild.add(partition);
        }
        return cure;
    }
}
