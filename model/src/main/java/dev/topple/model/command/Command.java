package dev.topple.model.command;

import dev.topple.model.entity.Guid;
import java.util.UUID;

/**
 * One step of an action. Long work goes in bounded steps: each one that does not finish sends the next.
 *
 * @param id the same in every step, and the key under which the result is kept
 * @param time when it was asked for, in epoch milliseconds
 */
public record Command(Guid id, String user, long time, int step, Action action) {
    public static Command of(String user, long time, Action action) {
        return new Command(Guid.of(UUID.randomUUID()), user, time, 0, action);
    }

    public Command nextStep() {
        return new Command(id, user, time, step + 1, action);
    }
}
