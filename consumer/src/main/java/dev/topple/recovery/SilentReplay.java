package dev.topple.recovery;

import dev.topple.kafka.JournalEntry;
import dev.topple.model.command.Command;
import dev.topple.model.entity.EntityEvent;
import dev.topple.model.wire.HookReader;
import dev.topple.pipeline.DeadLetter;
import dev.topple.pipeline.Input;
import dev.topple.pipeline.Output;
import dev.topple.pipeline.Pipeline;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;

/** Applies the journal to an empty graph, and emits nothing, since consumers have had that past already. */
final class SilentReplay implements Work, Output {
    private final EstateLog estate;
    private final RebuildState plan;
    private final Announced announced;
    private final Rebuild.Task task;
    private final Pipeline pipeline;
    private final JournalReading journal;
    private boolean eventsHaveExpired;
    private boolean hasMetNewBug;

    SilentReplay(EstateLog estate, BookmarkedGraph graph, RebuildState plan, Announced announced, Rebuild.Task task) {
        this.estate = estate;
        this.plan = plan;
        this.announced = announced;
        this.task = task;
        pipeline = task.pipeline(this);
        journal = new JournalReading(estate, graph);
    }

    @Override
    public boolean proceed(BooleanSupplier mayGoOn) {
        try {
            return journal.applyUpTo(plan.silentUntil(), mayGoOn, this::apply);
        } catch (OffsetOutOfRangeException e) {
            throw RebuildPlanner.journalIsNotWhole(
                    "the estate '" + estate.name() + "'",
                    estate.journal().topic(),
                    estate.offsets().start(estate.journal()));
        }
    }

    private void apply(JournalEntry entry) {
        Input input = entry.input();
        if (input.channel() != Input.Channel.HOOK && estate.layout().estates().size() > 1 && input.value() != null) {
            announced.noteCommand(
                    input.source().offset(), HookReader.peekTime(input.value()).orElse(0));
        }
        eventsHaveExpired = input.receivedAt() < plan.assumeToldBefore();
        task.apply(entry, pipeline);
    }

    @Override
    public void event(EntityEvent event, byte[] json) {
        if (eventsHaveExpired) {
            announced.follow(announced.parse(json));
        }
    }

    @Override
    public void deadLetter(DeadLetter letter) {
        JournalEntry.requireSameRefusal(letter, task.skips());
        if (!hasMetNewBug && letter.reason().isBug() && task.skips().letterFor(letter.record()) == null) {
            hasMetNewBug = true;
            estate.noteInexactReplay();
        }
    }

    /** The service may never have come to this record. A step that has been run before is ignored when it comes again. */
    @Override
    public void nextStep(Command command) {
        task.output().nextStep(command);
    }

    @Override
    public void close() {
        journal.close();
    }
}
