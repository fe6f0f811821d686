package dev.topple.pipeline;

import dev.topple.model.entity.EntityEvent;
import dev.topple.model.hook.Refusal;
import dev.topple.model.type.Model;
import dev.topple.model.wire.EventWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Writes the events of one record as JSON, and holds them back until the record has been applied. A bug anywhere up to
 * then, in writing an event too, therefore leaves no trace. Only a very large result starts to go out earlier.
 */
final class PendingOutput {
    private static final int MAX_HELD_BYTES = 4 << 20;

    private final Output out;
    private final EventWriter writer;
    private final List<Runnable> held = new ArrayList<>();
    private int heldBytes;
    private boolean released;
    private boolean releasing;

    PendingOutput(Output out, Model model) {
        this.out = out;
        writer = new EventWriter(model);
    }

    /** Starts on the next record, and drops whatever is still held. */
    void begin() {
        held.clear();
        heldBytes = 0;
        released = false;
        releasing = false;
    }

    void event(EntityEvent event) {
        byte[] json = write(event);
        held.add(() -> out.event(event, json));
        heldBytes += json.length;
        if (heldBytes > MAX_HELD_BYTES) {
            release();
        }
    }

    /** Whatever was accepted can be written, so even a refusal means a bug here. */
    private byte[] write(EntityEvent event) {
        try {
            return writer.event(event);
        } catch (Refusal e) {
            throw new IllegalStateException("The event of " + event.entity().guid() + " cannot be written", e);
        }
    }

    /** Holds any other call of the output, in its place among the events. */
    void add(Consumer<Output> call) {
        held.add(() -> call.accept(out));
    }

    void release() {
        released |= !held.isEmpty();
        releasing = true;
        held.forEach(Runnable::run);
        releasing = false;
        held.clear();
        heldBytes = 0;
    }

    boolean hasReleased() {
        return released;
    }

    /** After an exception: whether the output threw it. The record is then not to blame. */
    boolean hasFailed() {
        return releasing;
    }
}
