package dev.topple.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.engine.Outcome;
import dev.topple.graph.GraphState;
import dev.topple.history.Cascade;
import dev.topple.history.CascadeLog;
import dev.topple.kafka.OutputRecords;
import dev.topple.kafka.TopicSettings;
import dev.topple.model.command.Command;
import dev.topple.model.entity.EntityEvent;
import dev.topple.model.wire.CommandFormat;
import dev.topple.model.wire.Printable;
import dev.topple.pipeline.DeadLetter;
import dev.topple.pipeline.Input;
import dev.topple.pipeline.Output;
import dev.topple.pipeline.Positions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends what one estate's pipeline gives to the sinks, and counts it. */
final class TaskOutput implements Output {
    private static final Logger LOG = LoggerFactory.getLogger(TaskOutput.class);

    private final String commands;
    private final String estate;
    private final GraphState state;
    private final Meters meters;
    private final OutputRecords.Sender sender;
    private final OutputRecords records;
    private @Nullable Input current;
    private Iterable<Header> currentHeaders = List.of();
    private long now;

    TaskOutput(
            ServiceSettings settings,
            String estate,
            GraphState state,
            ProcessorContext<byte[], byte[]> context,
            Meters meters) {
        TopicSettings topics = settings.cluster().topics();
        this.commands = topics.commands();
        this.estate = estate;
        this.state = state;
        this.meters = meters;
        Map<String, String> sinks = Stream.concat(topics.outputs().stream(), Stream.of(commands))
                .collect(toMap(topic -> topic, ToppleTopology::graphSink));
        // Retention goes by this timestamp, so it is the time of writing, however old the message is.
        sender = (topic, key, value, headers) ->
                context.forward(new Record<>(key, value, now, headers), sinks.get(topic));
        records = new OutputRecords(topics, settings.rules().model(), sender);
        publishStanding().lost().forEach(range -> LOG.warn("{}", range.describe()));
    }

    void begin(Input record, Iterable<Header> headers) {
        current = record;
        currentHeaders = headers;
        now = System.currentTimeMillis();
    }

    @Override
    public void event(EntityEvent event, byte[] json) {
        records.event(event, json);
        meters.event(event);
    }

    @Override
    public void deadLetter(DeadLetter letter) {
        records.deadLetter(
                letter,
                estate,
                current != null && current.source().equals(letter.record().source()) ? currentHeaders : List.of());
        meters.deadLetter(letter);
    }

    @Override
    public void nextStep(Command command) {
        now = System.currentTimeMillis();
        sender.send(commands, estate.getBytes(UTF_8), CommandFormat.write(command), null);
    }

    @Override
    public void applied(String type, Outcome outcome) {
        meters.applied(type, outcome);
        boolean held = false;
        for (Cascade cascade : outcome.cascades()) {
            if (cascade.state() == Cascade.State.HELD) {
                held = true;
                LOG.warn(
                        "Holding the delete of {} {}: it is past limits.cascade. Run 'topple held release {}', or discard it.",
                        cascade.root().typeName(),
                        Printable.of(cascade.root().qualifiedName()),
                        cascade.id());
            }
        }
        if (held || !type.startsWith("ENTITY_")) {
            publishStanding();
        }
    }

    @Override
    public void alert(String text) {
        LOG.warn("{}", text);
        publishStanding();
    }

    @CanIgnoreReturnValue
    private Meters.Standing publishStanding() {
        Meters.Standing standing =
                new Meters.Standing(new CascadeLog(state).held().size(), new Positions(state).lost());
        meters.standing(estate, standing);
        return standing;
    }

    void close() {
        meters.standing(estate, null);
    }
}
