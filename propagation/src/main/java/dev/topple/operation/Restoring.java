package dev.topple.operation;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.topple.graph.Grave;
import dev.topple.graph.Node;
import dev.topple.history.Cascade;
import dev.topple.history.Cascade.State;
import dev.topple.history.Member;
import dev.topple.model.command.Action;
import dev.topple.model.entity.DeleteMode;
import dev.topple.operation.CommandResult.Cursor;

/**
 * Brings back what a cascade took, parents first, under the same guids and with the same links.
 *
 * <p>If it has to skip something, it goes through the members a second time, and only then reports what is left: a
 * process that went with a skipped table can return with another output that comes after it. The cursor's position
 * counts the members that are done, from the last.
 *
 * <p>The cascade ends as restored only if nothing was skipped. If nothing came back, it stays as it was.
 */
final class Restoring {
    private static final int FIRST_PASS = 1;
    private static final int FIRST_PASS_HAS_SKIPPED = 2;
    private static final int SECOND_PASS = 3;
    private static final int SECOND_PASS_HAS_SKIPPED = 4;

    static final Cursor START = new Cursor(FIRST_PASS, null, 0);
    static final ImmutableSet<State> UNFINISHED =
            Sets.immutableEnumSet(State.DELETED, State.RESTORING, State.PARTLY_RESTORED);

    private final Job job;
    private int phase;

    Restoring(Job job) {
        this.job = job;
        phase = Math.max(FIRST_PASS, job.cursor.phase());
    }

    /** Release 0.1.0 marked a cascade as restored whatever it had skipped, so only its members can tell. */
    boolean restore(Action.Restore restore) {
        Cascade cascade =
                job.cascadeIn(restore.cascade(), State.DELETED, State.RESTORING, State.PARTLY_RESTORED, State.RESTORED);
        if (cascade.mode() == DeleteMode.HARD) {
            throw new Job.Rejection("the cascade " + cascade.id() + " was a hard delete.");
        }
        job.count("restored", 0);
        job.tx.makeIrrevocable();
        return restore(cascade);
    }

    /** True once all that can come back is back. */
    boolean restore(Cascade cascade) {
        Revival revival = new Revival(job, cascade.id());
        State state = cascade.state();
        for (int done = job.cursor.position(); done < cascade.size(); ) {
            if (!job.proceeds()) {
                job.cursor = new Cursor(phase, null, done);
                job.log.put(cascade.in(state));
                return false;
            }
            Member member = job.log.member(new Grave(cascade.id(), cascade.size() - 1 - done));
            if (member != null && restore(member, revival)) {
                state = State.RESTORING;
            }
            if (++done == cascade.size() && phase == FIRST_PASS_HAS_SKIPPED) {
                phase = SECOND_PASS;
                done = 0;
            }
        }
        if (phase == SECOND_PASS_HAS_SKIPPED) {
            job.log.put(cascade.in(state == State.DELETED ? State.DELETED : State.PARTLY_RESTORED));
        } else if (state == State.RESTORED) {
            throw new Job.Rejection(
                    "the cascade " + cascade.id() + " is restored already, and nothing of it is left to bring back.");
        } else {
            job.log.put(cascade.in(State.RESTORED));
        }
        return true;
    }

    /** True if the member came back just now. */
    private boolean restore(Member member, Revival revival) {
        Node dead = member.buried(job.state.graph());
        if (dead == null || revival.isSupersededShell(dead)) {
            return false;
        }
        String obstacle = revival.obstacle(dead, member);
        if (obstacle == null) {
            revival.revive(dead, member);
        } else if (phase < SECOND_PASS) {
            phase = FIRST_PASS_HAS_SKIPPED;
        } else {
            phase = SECOND_PASS_HAS_SKIPPED;
            job.note("skipped", Revival.label(dead) + ": " + obstacle);
        }
        return obstacle == null;
    }
}
