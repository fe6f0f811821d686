package dev.topple.stream;

import dev.topple.kafka.Intake;
import dev.topple.kafka.JournalHeaders;
import dev.topple.kafka.Layout;
import dev.topple.kafka.OutputRecords;
import dev.topple.model.entity.Source;
import dev.topple.pipeline.DeadLetter;
import dev.topple.pipeline.Input;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;

/** Copies each record to its estate's partition of the journal. It holds no state, so hook topics may gain partitions. */
final class IntakeProcessor implements Processor<byte[], byte[], byte[], byte[]> {
    private final ServiceSettings settings;
    private final Intake intake;
    private final Meters meters;

    private ProcessorContext<byte[], byte[]> context;

    IntakeProcessor(ServiceSettings settings, Layout layout, Meters meters) {
        this.settings = settings;
        this.meters = meters;
        intake = new Intake(settings.cluster(), layout);
    }

    @Override
    public void init(ProcessorContext<byte[], byte[]> processorContext) {
        context = processorContext;
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        RecordMetadata metadata = context.recordMetadata().orElseThrow();
        Intake.Copy copy = intake.copy(
                new Source(metadata.topic(), metadata.partition(), metadata.offset()),
                record.timestamp(),
                record.key(),
                record.value(),
                record.headers(),
                context.currentSystemTimeMs());
        for (Input slice : copy.slices()) {
            if (copy.estate() == null) {
                refuse(intake.withoutEstate(slice), copy.ownHeaders());
            } else {
                context.forward(
                        new Record<>(
                                slice.key(),
                                slice.value(),
                                slice.receivedAt(),
                                JournalHeaders.of(slice, copy.ownHeaders())),
                        ToppleTopology.journalSink(copy.estate()));
            }
        }
    }

    private void refuse(DeadLetter letter, Iterable<Header> ownHeaders) {
        meters.deadLetter(letter);
        new OutputRecords(
                        settings.cluster().topics(),
                        settings.rules().model(),
                        (topic, key, value, headers) -> context.forward(
                                new Record<>(key, value, letter.record().receivedAt(), headers),
                                ToppleTopology.intakeSink(topic)))
                .deadLetter(letter, null, ownHeaders);
    }
}
