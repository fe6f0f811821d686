package dev.topple.stream;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.engine.Engine;
import dev.topple.kafka.JournalEntry;
import dev.topple.kafka.Skips;
import dev.topple.model.command.Action;
import dev.topple.model.command.Command;
import dev.topple.model.entity.Source;
import dev.topple.model.hook.Refusal;
import dev.topple.model.wire.Printable;
import dev.topple.pipeline.DeadLetter;
import dev.topple.pipeline.Output;
import dev.topple.pipeline.PartlyAppliedException;
import dev.topple.pipeline.Pipeline;
import dev.topple.recovery.BookmarkedGraph;
import dev.topple.recovery.EstateLog;
import dev.topple.recovery.JournalReading;
import dev.topple.recovery.Rebuild;
import dev.topple.recovery.RebuildState;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one writer of an estate's graph, once that has proved itself.
 *
 * <p>Streams hands over a batch of records between two chances to commit, so ten huge cascades in a row would share one
 * transaction, and one heap. Once a transaction is full, and during a rebuild, a record is therefore only counted as
 * received. The task reads it from the journal again when its turn has come.
 */
final class GraphTask implements Rebuild.Task, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(GraphTask.class);

    /** For how long work on waiting records or on a rebuild goes on before the thread's other tasks have their turn. */
    private static final Duration SLICE = Duration.ofMillis(500);

    private final Surroundings around;
    private final EstateLog estate;
    private final BookmarkedGraph graph;
    private final KeyValueStore<byte[], byte[]> store;
    private final ProcessorContext<byte[], byte[]> context;
    private final Skips skips;
    private final TaskOutput output;

    /** Once a transaction holds this much, further records wait for the next one. */
    private final long fullBytes;

    /** Null during a rebuild. */
    private @Nullable Serving serving;

    private @Nullable Rebuild rebuild;
    private @Nullable JournalReading waiting;
    private @Nullable JournalEntry inHand;

    /**
     * The broker refuses the commit of an instance that has lost its task only if that commit holds an offset, and it
     * holds none until a record has come. Until then, nothing may change the store.
     */
    private boolean fenceable;

    private boolean hasAskedForRecord;

    /** @param warnings what was found in the graph when it was opened, and holds until the next start */
    private record Serving(Pipeline pipeline, Housekeeping housekeeping, List<String> warnings) {}

    GraphTask(
            Surroundings around,
            EstateLog estate,
            BookmarkedGraph graph,
            KeyValueStore<byte[], byte[]> store,
            ProcessorContext<byte[], byte[]> context) {
        this.around = around;
        this.estate = estate;
        this.graph = graph;
        this.store = store;
        this.context = context;
        skips = Skips.of(estate.cluster());
        output = new TaskOutput(around, estate.name(), skips, context);
        fullBytes = Long.parseLong(
                        String.valueOf(context.appConfigs().get(StreamsConfig.STATESTORE_UNCOMMITTED_MAX_BYTES_CONFIG)))
                / 2;
        if (graph.rebuild() == null) {
            serve();
        } else {
            startRebuilding();
        }
    }

    void receive(JournalEntry entry) {
        fenceable = true;
        long offset = entry.place().offset();
        if (offset < graph.received()) {
            around.meters().repeated();
        } else if (!hasWork() && !isFull()) {
            graph.appliedUpTo(offset + 1);
            applyAloud(entry);
        } else {
            graph.receivedUpTo(offset + 1);
            around.meters().deferred();
        }
        graph.save();
    }

    boolean hasWork() {
        return serving == null || graph.next() < graph.received();
    }

    /** Does the next slice of a rebuild, or of the records that wait. */
    void proceed() {
        if (!fenceable) {
            askForRecord();
            return;
        }
        long deadline = System.nanoTime() + SLICE.toNanos();
        BooleanSupplier mayGoOn = () -> System.nanoTime() - deadline < 0 && !isFull();
        if (rebuild != null) {
            output.begin(null);
            rebuild.proceed(mayGoOn).ifPresent(this::finishRebuilding);
        } else if (serving == null) {
            serve();
        } else {
            applyWaiting(mayGoOn);
        }
        graph.save();
        context.commit();
    }

    private void askForRecord() {
        if (!hasAskedForRecord && (hasWork() || !graph.isMarked())) {
            hasAskedForRecord = true;
            output.nextStep(Housekeeping.nothing());
        }
    }

    private void applyWaiting(BooleanSupplier mayGoOn) {
        if (!hasWork()) {
            return;
        }
        JournalReading reading = waiting != null ? waiting : new JournalReading(estate, graph);
        waiting = reading;
        try {
            if (reading.applyUpTo(graph.received(), () -> rebuild == null && mayGoOn.getAsBoolean(), this::applyAloud)
                    || rebuild != null) {
                stopReading();
            }
        } catch (OffsetOutOfRangeException e) {
            stopReading();
            long start = estate.offsets().start(estate.journal());
            reportExpired(start);
            graph.appliedUpTo(Math.max(start, graph.next()));
        }
    }

    /** Raises an alert, since the journal has lost records that the graph has not applied. */
    void reportExpired(long upTo) {
        String text = "Records before offset " + upTo + " of " + estate.journal()
                + " expired before Topple applied them, so deletes may be missing. Run 'topple backfill' with --prune.";
        output.nextStep(Housekeeping.command(new Action.Alert(text, true)));
    }

    /** Raises an alert, since a lost graph no longer says which records it had yet to apply. */
    void reportRebuild(RebuildState plan) {
        String text =
                "The graph was lost or damaged, and is rebuilt from the journal. If records were still waiting then, only "
                        + "'topple replay --dead-letters FILE' lists their dead letters"
                        + (plan.assumeToldBefore() > 0
                                ? ", and only 'topple republish --deleted-since' emits their deletes."
                                : ".");
        output.nextStep(Housekeeping.command(new Action.Alert(text, false)));
    }

    private void applyAloud(JournalEntry entry) {
        Serving now = requireNonNull(serving);
        output.begin(entry);
        if (applyOnce(entry, now.pipeline())) {
            around.meters().processed(entry.input());
        } else {
            around.meters().repeated();
        }
        if (output.takeStandingChange()) {
            publish(now);
        }
        Command asked = output.takeRebuildRequest();
        if (asked != null && Rebuild.begin(estate, graph, asked.id())) {
            LOG.warn(
                    "Rebuilding the graph of the estate '{}' from the journal, as {} has asked.",
                    estate.name(),
                    Printable.of(asked.user()));
            startRebuilding();
        }
    }

    @CanIgnoreReturnValue
    private boolean applyOnce(JournalEntry entry, Pipeline pipeline) {
        inHand = entry;
        around.crashNote().applying(estate.partition(), entry.input().source());
        boolean fresh = entry.applyTo(pipeline, skips);
        around.crashNote().done(estate.partition());
        inHand = null;
        return fresh;
    }

    /** Has the next task, and every replay, take the record that failed as a dead letter. False if none is to blame. */
    boolean skipRecordInHand(RuntimeException failure) {
        if (inHand == null || skips.letterFor(inHand.input()) != null) {
            return false;
        }
        if (rebuild != null) {
            estate.noteInexactReplay();
        }
        Throwable bug = failure instanceof PartlyAppliedException ? requireNonNull(failure.getCause()) : failure;
        skips.add(new DeadLetter(inHand.input(), bug instanceof Refusal refusal ? refusal : Refusal.ofBug(bug)));
        return true;
    }

    /** Null between two records. */
    @Nullable
    Source placeInHand() {
        return inHand == null ? null : inHand.place();
    }

    void keepHouse(long now) {
        if (serving != null) {
            serving.housekeeping().sendDueCommands(now);
        }
    }

    private void startRebuilding() {
        serving = null;
        rebuild = new Rebuild(estate, graph, this);
        around.standings().put(estate.name(), Standing.rebuilding(estate.name()));
    }

    /** Serving begins with the next slice, by when queries can see what this one commits. */
    private void finishRebuilding(Map<String, Long> counts) {
        rebuild = null;
        LOG.info("Rebuilt the graph of the estate '{}'. Corrections for consumers: {}.", estate.name(), counts);
    }

    private void serve() {
        Engine engine = engine();
        Pipeline pipeline = pipeline(output);
        serving = new Serving(
                pipeline,
                new Housekeeping(around.settings(), engine, pipeline, output::nextStep, System.currentTimeMillis()),
                warnings(engine));
        publish(serving).alerts().forEach(alert -> LOG.warn("{}", Printable.of(alert)));
    }

    private static List<String> warnings(Engine engine) {
        Set<String> types = engine.typesMissingFromModel();
        return types.isEmpty()
                ? List.of()
                : List.of("The graph has live entities of the types " + types
                        + ", which the model lacks, so their rules are off and"
                        + " deletes may be missing. Start again with the models that define them.");
    }

    @CanIgnoreReturnValue
    private Standing publish(Serving now) {
        Standing standing = Standing.of(graph.state()).with(now.warnings());
        around.standings().put(estate.name(), standing);
        return standing;
    }

    private boolean isFull() {
        boolean full = fullBytes > 0 && store.approximateNumUncommittedBytes() > fullBytes;
        if (full) {
            context.commit();
        }
        return full;
    }

    private void stopReading() {
        if (waiting != null) {
            waiting.close();
            waiting = null;
        }
    }

    @Override
    public Engine engine() {
        return new Engine(around.settings().rules(), around.settings().engine(), graph.state());
    }

    @Override
    public Pipeline pipeline(Output out) {
        return new Pipeline(
                engine(), around.settings().limits(), around.settings().splitWait(), out);
    }

    @Override
    public void apply(JournalEntry entry, Pipeline pipeline) {
        applyOnce(entry, pipeline);
    }

    @Override
    public Skips skips() {
        return skips;
    }

    @Override
    public Output output() {
        return output;
    }

    @Override
    public void close() {
        stopReading();
        if (rebuild != null) {
            rebuild.close();
        }
    }
}
