package dev.topple.stream;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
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

    private record Case(Cure cure, long time) {}

    private final Set<Integer> freshCopies = new HashSet<>();
    private final Map<Integer, String> damage = new HashMap<>();
    private final Map<Integer, Case> cases = new HashMap<>();

    /** The estate's local copy is gone, so the next one comes from the changelog. */
    synchronized void wiped(int partition) {
        freshCopies.add(partition);
    }

    synchronized boolean hasFreshCopy(int partition) {
        return freshCopies.contains(partition);
    }

    /** Why the estate's graph must be rebuilt even if it proves itself, if it must. */
    synchronized @Nullable String damage(int partition) {
        return damage.get(partition);
    }

    /** The graph has proved itself or is being rebuilt. The next task on it starts from the first cure again. */
    synchronized void settled(int partition) {
        freshCopies.remove(partition);
        damage.remove(partition);
    }

    /**
     * The first cure needs no note: the next task proves the graph, and has it restored if it has changed on disk.
     */
    synchronized Cure damaged(int partition, String how) {
        long now = System.currentTimeMillis();
        Case last = cases.get(partition);
        Cure cure = last == null || now - last.time() > FORGOTTEN_AFTER.toMillis()
                ? Cure.RESTORE
                : last.cure() == Cure.RESTORE ? Cure.REBUILD : Cure.NONE;
        cases.put(partition, new Case(cure, now));
        if (cure == Cure.REBUILD) {
            damage.put(partition, how);
        }
        return cure;
    }
}
