package dev.topple.stream;

import static java.util.Objects.requireNonNull;

import dev.topple.kafka.Cluster;
import dev.topple.kafka.ClusterException;
import dev.topple.kafka.JournalEntry;
import dev.topple.model.entity.Source;
import dev.topple.recovery.EstateLog;
import dev.topple.recovery.GraphProof;
import dev.topple.storage.DamagedStateException;
import dev.topple.storage.StoreException;
import java.time.Duration;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.streams.errors.TaskCorruptedException;
import org.apache.kafka.streams.errors.TaskMigratedException;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.apache.kafka.streams.processor.internals.ProcessorRecordContext;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs an estate's {@link GraphTask} within Streams: it has the store prove itself before anything else happens, and
 * decides what a failure costs. A message's events and its changes to the store commit in one transaction.
 */
final class GraphProcessor implements Processor<byte[], byte[], byte[], byte[]> {
    private static final Logger LOG = LoggerFactory.getLogger(GraphProcessor.class);

    private final Surroundings around;

    private ProcessorContext<byte[], byte[]> context;
    private EstateLog estate;

    /** Null until the store has proved itself. */
    private @Nullable GraphTask task;

    private @Nullable Cancellable ticking;

    GraphProcessor(Surroundings around) {
        this.around = around;
    }

    /** Streams calls this again after it has thrown a transaction away, so nothing cached outlives one. */
    @Override
    public void init(ProcessorContext<byte[], byte[]> processorContext) {
        context = processorContext;
        estate = around.estate(context.taskId().partition());
        around.standings().put(estate.name(), Standing.UNPROVED);
        task = null;
        ticking = null;
        context.schedule(
                Housekeeping.interval(around.settings()),
                PunctuationType.WALL_CLOCK_TIME,
                now -> run(proved -> proved.keepHouse(now)));
        keepTicking();
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        RecordMetadata place = context.recordMetadata().orElseThrow();
        // Streams keeps the record's raw bytes with every entry of the store's cache, and does not count them.
        if (place instanceof ProcessorRecordContext recordContext) {
            recordContext.freeRawRecord();
        }
        run(proved -> proved.receive(JournalEntry.of(
                new Source(place.topic(), place.partition(), place.offset()),
                record.timestamp(),
                record.key(),
                record.value(),
                record.headers())));
        if (task != null && task.hasWork()) {
            keepTicking();
        }
    }

    /** Work that is left must go on even if no further record comes. */
    private void keepTicking() {
        if (ticking == null) {
            ticking = context.schedule(
                    Duration.ofMillis(10),
                    PunctuationType.WALL_CLOCK_TIME,
                    now -> run(proved -> {
                        proved.proceed();
                        if (ticking != null && !proved.hasWork()) {
                            ticking.cancel();
                            ticking = null;
                        }
                    }));
        }
    }

    private void run(Consumer<GraphTask> work) {
        try {
            if (task == null) {
                task = prove();
            }
            work.accept(task);
        } catch (RuntimeException e) {
            around.crashNote().done(estate.partition());
            throw outcomeOf(e instanceof StoreException && e.getCause() instanceof KafkaException cause ? cause : e);
        }
    }

    private GraphTask prove() {
        Repairs repairs = around.repairs();
        KeyValueStore<byte[], byte[]> store = context.getStateStore(Cluster.STORE);
        GraphProof proof = new GraphProof(estate, StreamsKeyValues.of(store));
        GraphProof.Verdict verdict =
                proof.judge(repairs.copy(estate.partition()), repairs.mustRebuild(estate.partition()));
        if (verdict instanceof GraphProof.RestoreAgain again) {
            LOG.warn(
                    "Reading the graph of the estate '{}' from the changelog again, since {}.",
                    estate.name(),
                    again.why());
            repairs.wiped(estate.partition(), again.explainsDamage());
            // Streams answers this by committing the thread's open transaction, so it is safe only here, where this
            // task has added nothing to that.
            throw new TaskCorruptedException(Set.of(context.taskId()));
        }
        GraphProof.Usable usable = (GraphProof.Usable) verdict;
        GraphTask proved = new GraphTask(around, estate, usable.graph(), store, context);
        if (usable.whyRebuilt() != null) {
            LOG.warn(
                    "Rebuilding the graph of the estate '{}' from the journal, since {}.",
                    estate.name(),
                    usable.whyRebuilt());
            proved.reportRebuild(requireNonNull(usable.graph().rebuild()));
        }
        repairs.settled(estate.partition());
        long expiredUpTo = proof.expiredUpTo(usable.graph());
        if (expiredUpTo > 0) {
            proved.reportExpired(expiredUpTo);
        }
        return proved;
    }

    /** What to throw at Streams. A {@link TaskMigratedException} has it abort the transaction and make the task anew. */
    private RuntimeException outcomeOf(RuntimeException failure) {
        if (failure instanceof RetriableException) {
            return new TaskMigratedException("Kafka did not answer in time", failure);
        }
        if (failure instanceof DamagedStateException) {
            Source inHand = task == null ? null : task.placeInHand();
            if (around.repairs().damaged(estate.partition(), inHand) != Repairs.Cure.NONE) {
                LOG.warn("{} Mending the graph of the estate '{}'.", failure.getMessage(), estate.name());
                return new TaskMigratedException("The graph is damaged", failure);
            }
        } else if (failure instanceof KafkaException
                || failure instanceof StoreException
                || failure instanceof ClusterException) {
            return failure;
        }
        // What the record has written or sent so far can be undone only with the whole transaction.
        try {
            return task != null && task.skipRecordInHand(failure)
                    ? new TaskMigratedException("A record set off a bug", failure)
                    : failure;
        } catch (KafkaException e) {
            return new TaskMigratedException("A record set off a bug, and Kafka did not take the note of that", e);
        }
    }

    @Override
    public void close() {
        if (task != null) {
            task.close();
        }
        around.standings().remove(estate.name());
    }
}
