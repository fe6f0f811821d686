package dev.topple.pipeline;

import dev.topple.engine.Outcome;
import dev.topple.model.command.Command;
import dev.topple.model.entity.EntityEvent;

/** Takes what a {@link Pipeline} gives. */
public interface Output {
    /** An event, with the JSON that stands for it on the output topics. */
    void event(EntityEvent event, byte[] json);

    void deadLetter(DeadLetter letter);

    /** A command has more to do. The service sends this step to the commands topic; a replay finds it in the journal. */
    default void nextStep(Command command) {}

    /** A message or command of this type has been applied. */
    default void applied(String type, Outcome outcome) {}

    /** A lasting alert has been raised. */
    default void alert(String text) {}

    /** An operator has asked for the graph to be built again, which only the service can do. */
    default void rebuild(Command command) {}
}
