package dev.topple.stream;

import dev.topple.engine.Engine;
import dev.topple.graph.GraphState;
import dev.topple.kafka.Cluster;
import dev.topple.kafka.JournalHeaders;
import dev.topple.kafka.Layout;
import dev.topple.pipeline.Input;
import dev.topple.pipeline.Pipeline;
import dev.topple.storage.StoreException;
import java.time.Duration;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/** The one writer of an estate's graph. A message's events and its changes to the store commit in one transaction. */
final class GraphProcessor implements Processor<byte[], byte[], byte[], byte[]> {

    private final ServiceSettings settings;
    private final Layout layout;
    private final Meters meters;
    private ProcessorContext<byte[], byte[]> context;
    private KeyValueStore<byte[], byte[]> store;
    private TaskOutput output;
    private Pipeline pipeline;
    private Backlog backlog;
    private @Nullable Cancellable draining;

    /** Once a transaction holds this much, further records wait for the next one. */
    private long fullBytes;

    /**
     * The broker refuses the commit of an instance that has lost its task only if that commit holds an offset, and it
     * holds none until a record has come. Until then, the clock must not change the graph.
     */
    private boolean fenceable;

    GraphProcessor(ServiceSettings settings, Layout layout, Meters meters) {
        this.settings = settings;
        this.layout = layout;
        this.meters = meters;
    }

    /** Streams calls this again after it has thrown a transaction away, so nothing cached outlives one. */
    @Override
    public void init(ProcessorContext<byte[], byte[]> processorContext) {
        context = processorContext;
        store = context.getStateStore(Cluster.STORE);
        fullBytes = Long.parseLong(
                        String.valueOf(context.appConfigs().get(StreamsConfig.STATESTORE_UNCOMMITTED_MAX_BYTES_CONFIG)))
                / 2;
        fenceable = false;
        String estate = layout.estate(context.taskId().partition());
        GraphState state = GraphState.on(StreamsKeyValues.of(store));
        output = new TaskOutput(settings, estate, state, context, meters);
        pipeline = new Pipeline(
                new Engine(settings.rules(), settings.engine(), state),
                settings.limits(),
                settings.splitWait(),
                output);
        backlog = new Backlog(state);
        draining = null;
        Housekeeping housekeeping =
                new Housekeeping(settings, state, pipeline, output::nextStep, System.currentTimeMillis());
        context.schedule(
                housekeeping.interval(),
                PunctuationType.WALL_CLOCK_TIME,
                now -> unwrapped(() -> {
                    housekeeping.sendDueCommands(now);
                    if (fenceable) {
                        housekeeping.tidy(now);
                    }
                }));
        if (!backlog.isEmpty()) {
            context.schedule(Duration.ofSeconds(1), PunctuationType.WALL_CLOCK_TIME, now -> {
                if (!fenceable) {
                    housekeeping.wake();
                }
            });
        }
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        fenceable = true;
        unwrapped(() -> {
            drain();
            if (backlog.isEmpty() && !isFull()) {
                apply(record);
            } else {
                backlog.add(context.recordMetadata().orElseThrow().offset(), record);
                meters.deferred();
                keepDraining();
            }
        });
    }

    private void apply(Record<byte[], byte[]> record) {
        Input input = JournalHeaders.read(record.headers(), record.timestamp(), record.key(), record.value());
        output.begin(input, record.headers());
        if (pipeline.acceptOnce(input)) {
            meters.processed(input);
        } else {
            meters.repeated();
        }
    }

    private void drain() {
        while (!backlog.isEmpty() && !isFull()) {
            apply(backlog.take());
        }
    }

    private boolean isFull() {
        boolean full = fullBytes > 0 && store.approximateNumUncommittedBytes() > fullBytes;
        if (full) {
            context.commit();
        }
        return full;
    }

    /** The backlog must empty even if no further record comes. */
    private void keepDraining() {
        if (draining == null) {
            draining = context.schedule(
                    Duration.ofMillis(10),
                    PunctuationType.WALL_CLOCK_TIME,
                    now -> unwrapped(() -> {
                        drain();
                        if (draining != null && backlog.isEmpty()) {
                            draining.cancel();
                            draining = null;
                        }
                    }));
        }
    }

    /** Streams recovers from some of its own exceptions, such as that of being fenced, if it gets them back as they were. */
    private static void unwrapped(Runnable work) {
        try {
            work.run();
        } catch (StoreException e) {
            throw e.getCause() instanceof KafkaException cause ? cause : e;
        }
    }

    @Override
    public void close() {
        if (output != null) {
            output.close();
        }
    }
}
