package dev.topple.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.topple.kafka.JournalHeaders;
import dev.topple.kafka.Layout;
import dev.topple.kafka.OutputRecords;
import dev.topple.kafka.TopicPlan;
import dev.topple.model.entity.Source;
import dev.topple.model.hook.Refusal;
import dev.topple.model.wire.HookWriter;
import dev.topple.pipeline.DeadLetter;
import dev.topple.pipeline.Input;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.jspecify.annotations.Nullable;

/** Copies each record to its estate's partition of the journal. It holds no state, so hook topics may gain partitions. */
final class IntakeProcessor implements Processor<byte[], byte[], byte[], byte[]> {
    private final ServiceSettings settings;
    private final Layout layout;
    private final Meters meters;
    private final Map<String, String> estateOfTopic = new HashMap<>();
    private ProcessorContext<byte[], byte[]> context;

    IntakeProcessor(ServiceSettings settings, Layout layout, Meters meters) {
        this.settings = settings;
        this.layout = layout;
        this.meters = meters;
        settings.cluster()
                .estates()
                .forEach(estate -> estate.hookTopics().forEach(topic -> estateOfTopic.put(topic, estate.name())));
    }

    @Override
    public void init(ProcessorContext<byte[], byte[]> processorContext) {
        context = processorContext;
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        RecordMetadata metadata = context.recordMetadata().orElseThrow();
        Source source = new Source(metadata.topic(), metadata.partition(), metadata.offset());
        String hookEstate = estateOfTopic.get(source.topic());
        Long retriedFrom = hookEstate == null ? JournalHeaders.retriedFrom(record.headers()) : null;
        Input.Channel channel = hookEstate != null
                ? Input.Channel.HOOK
                : retriedFrom == null ? Input.Channel.COMMAND : Input.Channel.RETRY;
        long timestamp = requireNonNullElse(retriedFrom, record.timestamp());
        String estate = hookEstate != null ? hookEstate : estateOfCommand(record.key());

        int room = layout.recordBytes() - TopicPlan.HEADER_BYTES;
        if (size(record) <= room) {
            pass(
                    new Input(
                            source,
                            null,
                            0,
                            channel,
                            timestamp,
                            context.currentSystemTimeMs(),
                            record.key(),
                            record.value()),
                    record.headers(),
                    estate);
            return;
        }
        // Compression let it into a topic that is no roomier than the journal. It goes on as a hook would have split
        // it.
        List<byte[]> slices =
                HookWriter.records(requireNonNullElse(record.value(), new byte[0]), HookWriter.MAX_RECORD_BYTES);
        for (int slice = 0; slice < slices.size(); slice++) {
            pass(
                    new Input(
                            source,
                            null,
                            slice,
                            channel,
                            timestamp,
                            context.currentSystemTimeMs(),
                            null,
                            slices.get(slice)),
                    List.of(),
                    estate);
        }
    }

    private void pass(Input input, Iterable<Header> ownHeaders, @Nullable String estate) {
        if (estate != null) {
            context.forward(
                    new Record<>(input.key(), input.value(), input.receivedAt(), JournalHeaders.of(input, ownHeaders)),
                    ToppleTopology.journalSink(estate));
            return;
        }
        DeadLetter letter = new DeadLetter(
                input,
                new Refusal(
                        Refusal.Reason.MALFORMED_MESSAGE,
                        "",
                        "The key of a command must be one of the estates " + layout.estates() + "."));
        meters.deadLetter(letter);
        new OutputRecords(
                        settings.cluster().topics(),
                        settings.rules().model(),
                        (topic, key, value, headers) -> context.forward(
                                new Record<>(key, value, input.receivedAt(), headers),
                                ToppleTopology.intakeSink(topic)))
                .deadLetter(letter, null, ownHeaders);
    }

    private @Nullable String estateOfCommand(byte @Nullable [] key) {
        if (key == null) {
            return layout.estates().size() == 1 ? layout.estates().get(0) : null;
        }
        String name = new String(key, UTF_8);
        return layout.estates().contains(name) ? name : null;
    }

    private static long size(Record<byte[], byte[]> record) {
        long size = length(record.key()) + length(record.value());
        for (Header header : record.headers()) {
            size += header.key().getBytes(UTF_8).length + length(header.value()) + 10;
        }
        return size;
    }

    private static long length(byte @Nullable [] bytes) {
        return bytes == null ? 0 : bytes.length;
    }
}
