package dev.topple.stream;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import dev.topple.engine.Outcome;
import dev.topple.history.Cascade;
import dev.topple.kafka.JournalEntry;
import dev.topple.kafka.OutputRecords;
import dev.topple.kafka.Skips;
import dev.topple.kafka.TopicSettings;
import dev.topple.model.command.Command;
import dev.topple.model.entity.EntityEvent;
import dev.topple.model.wire.CommandFormat;
import dev.topple.model.wire.Printable;
import dev.topple.pipeline.DeadLetter;
import dev.topple.pipeline.Output;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends what one estate's pipeline gives to the sinks, and counts it. */
final class TaskOutput implements Output {
    private static final Logger LOG = LoggerFactory.getLogger(TaskOutput.class);

    /** What a record takes besides its key, value and headers, and more. */
    private static final int FRAMING_BYTES = 1024;

    private final String commands;
    private final String estate;
    private final Skips skips;
    private final Meters meters;
    private final OutputRecords.Sender sender;
    private final OutputRecords records;

    private @Nullable JournalEntry current;
    private long now;
    private boolean standingChanged;
    private @Nullable Command rebuildAsked;

    TaskOutput(Surroundings around, String estate, Skips skips, ProcessorContext<byte[], byte[]> context) {
        TopicSettings topics = around.settings().cluster().topics();
        this.commands = topics.commands();
        this.estate = estate;
        this.skips = skips;
        this.meters = around.meters();
        Map<String, String> sinks = Stream.concat(topics.outputs().stream(), Stream.of(commands))
                .collect(toMap(topic -> topic, ToppleTopology::graphSink));
        int room = around.layout().recordBytes() - FRAMING_BYTES;
        sender = (topic, key, value, headers) -> {
            // The broker would refuse it later, when the record that is to blame is no longer known.
            checkState(length(key) + length(value) <= room, "A record for %s is too large", topic);
            // Retention goes by this timestamp, so it is the time of writing, however old the message is.
            context.forward(new Record<>(key, value, now, headers), sinks.get(topic));
        };
        records = new OutputRecords(topics, around.settings().rules().model(), sender);
    }

    /** @param entry what the next outputs come of; null for the corrections of a rebuild */
    void begin(@Nullable JournalEntry entry) {
        current = entry;
        now = System.currentTimeMillis();
    }

    @Override
    public void event(EntityEvent event, byte[] json) {
        records.event(event, json);
        meters.event(event);
    }

    @Override
    public void deadLetter(DeadLetter letter) {
        if (!letter.reason().isRepeatable() && skips.letterFor(letter.record()) == null) {
            // Every task reads all the notes, so this one goes without the stack trace, which the dead letter has.
            skips.add(new DeadLetter(letter.record(), letter.reason(), letter.detail(), null, List.of()));
        }
        boolean isCurrent = current != null
                && current.input().source().equals(letter.record().source());
        records.deadLetter(letter, estate, current != null && isCurrent ? current.headers() : List.of());
        meters.deadLetter(letter);
    }

    @Override
    public void nextStep(Command command) {
        now = System.currentTimeMillis();
        sender.send(commands, estate.getBytes(UTF_8), CommandFormat.write(command), null);
    }

    @Override
    public void applied(String type, Outcome outcome) {
        meters.applied(type, outcome, current == null ? null : current.input().source());
        for (Cascade cascade : outcome.cascades()) {
            if (cascade.state() == Cascade.State.HELD) {
                standingChanged = true;
                LOG.warn("{}", Printable.of(Standing.describe(cascade)));
            }
        }
        standingChanged |= !type.startsWith("ENTITY_");
    }

    @Override
    public void alert(String text) {
        LOG.warn("{}", Printable.of(text));
        standingChanged = true;
    }

    @Override
    public void rebuild(Command command) {
        rebuildAsked = command;
    }

    /** Whether an alert or a held cascade may have come or gone since the last call. */
    boolean takeStandingChange() {
        boolean changed = standingChanged;
        standingChanged = false;
        return changed;
    }

    /** The command that has asked for a rebuild since the last call, if any. */
    @Nullable
    Command takeRebuildRequest() {
        Command command = rebuildAsked;
        rebuildAsked = null;
        return command;
    }

    private static int length(byte @Nullable [] bytes) {
        return bytes == null ? 0 : bytes.length;
    }
}
