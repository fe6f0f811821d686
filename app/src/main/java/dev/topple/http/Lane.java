package dev.topple.http;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.topple.api.ApiException;
import java.time.Duration;
import java.util.concurrent.Semaphore;

/** Lets a few requests do one kind of work at once, and a few more wait in order. The rest are refused at once. */
final class Lane {
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);

    private final String work;
    private final Semaphore working;
    private final Semaphore workingOrWaiting;

    /** @param work names it in a refusal, as in "large reads" */
    Lane(String work, int atOnce, int mayWait) {
        this.work = work;
        working = new Semaphore(atOnce, true);
        workingOrWaiting = new Semaphore(atOnce + mayWait);
    }

    void enter() {
        if (workingOrWaiting.tryAcquire()) {
            if (Uninterruptibles.tryAcquireUninterruptibly(working, LONGEST_WAIT)) {
                return;
            }
            workingOrWaiting.release();
        }
        throw new ApiException(
                ApiException.UNAVAILABLE,
                "Cannot answer just now: too many " + work + " are in progress. Try again soon.");
    }

    void leave() {
        working.release();
        workingOrWaiting.release();
    }
}
