package dev.topple.pipeline;

import dev.topple.engine.Outcome;
import dev.topple.model.command.Command;
import dev.topple.model.entity.EntityEvent;

/** Takes what a {@link Pipeline} gives. */
public interface Output {
    void event(EntityEvent event);

    void deadLetter(DeadLetter letter);

    /** A command has more to do. The service sends this step to the commands topic; a replay finds it in the journal. */
    default void nextStep(Command command) {}

    /** A message or command of this type has been applied. */
    default void applied(String type, Outcome outcome) {}

    default void lost(Positions.LostRange range) {}
}
