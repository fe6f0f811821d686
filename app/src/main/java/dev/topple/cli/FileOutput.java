package dev.topple.cli;

import dev.topple.engine.Outcome;
import dev.topple.history.Cascade;
import dev.topple.model.entity.Deletion;
import dev.topple.model.entity.EntityEvent;
import dev.topple.pipeline.DeadLetter;
import dev.topple.pipeline.Output;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Where a run with no service puts its events and dead letters. The first dead letters are shown as well. */
final class FileOutput implements Output {
    private static final int SHOWN = 10;

    private final BiConsumer<EntityEvent, byte[]> events;
    private final Consumer<DeadLetter> deadLetters;
    private final Terminal terminal;
    private long refused;
    private long held;
    private long sparedRoots;
    private long replacedTimes;

    FileOutput(BiConsumer<EntityEvent, byte[]> events, Consumer<DeadLetter> deadLetters, Terminal terminal) {
        this.events = events;
        this.deadLetters = deadLetters;
        this.terminal = terminal;
    }

    @Override
    public void event(EntityEvent event, byte[] json) {
        events.accept(event, json);
    }

    @Override
    public void deadLetter(DeadLetter letter) {
        deadLetters.accept(letter);
        if (++refused <= SHOWN) {
            terminal.tell(describe(letter));
        }
    }

    static String describe(DeadLetter letter) {
        return "Refused " + letter.record().source().topic() + " at offset "
                + letter.record().source().offset() + ", " + letter.reason() + ": " + letter.detail();
    }

    @Override
    public void applied(String type, Outcome outcome) {
        for (Cascade cascade : outcome.cascades()) {
            if (cascade.state() == Cascade.State.HELD && ++held <= SHOWN) {
                terminal.tell("Held the delete of " + cascade.root().typeName() + " "
                        + cascade.root().qualifiedName() + ": it is past limits.cascade.");
            }
        }
        for (Deletion.Root root : outcome.sparedRoots()) {
            if (++sparedRoots <= SHOWN) {
                terminal.tell("A delete left " + root.typeName() + " " + root.qualifiedName()
                        + " alone, which was written after it.");
            }
        }
        replacedTimes += outcome.replacedTimes();
    }

    /** Returns the exit status. */
    int finish() {
        if (refused > SHOWN) {
            terminal.tell("Refused " + refused + " records in all.");
        }
        if (sparedRoots > SHOWN) {
            terminal.tell("Deletes left " + sparedRoots + " entities alone in all.");
        }
        if (replacedTimes > 0) {
            terminal.tell("Messages whose time lay in the future, and was replaced by their partition's last one: "
                    + replacedTimes + ". Check the sender's clock.");
        }
        return refused + held > 0 ? Subcommand.FAILED : Subcommand.DONE;
    }
}
