package dev.topple.stream;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.engine.Outcome;
import dev.topple.history.Cascade;
import dev.topple.model.entity.Deletion;
import dev.topple.model.entity.EntityEvent;
import dev.topple.model.entity.Source;
import dev.topple.model.hook.Refusal;
import dev.topple.model.wire.Printable;
import dev.topple.pipeline.DeadLetter;
import dev.topple.pipeline.Input;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Topple's own metrics. Work that a failed transaction makes an instance repeat is counted again. */
final class Meters {
    private static final Logger LOG = LoggerFactory.getLogger(Meters.class);
    private static final long QUIET_NANOS = Duration.ofSeconds(10).toNanos();

    private final MeterRegistry registry;

    private final Map<List<String>, Counter> messages = new ConcurrentHashMap<>();
    private final Map<String, Counter> deletes = new ConcurrentHashMap<>();
    private final Map<EntityEvent.Operation, Counter> events = new EnumMap<>(EntityEvent.Operation.class);
    private final Map<Refusal.Reason, Counter> deadLetters = new EnumMap<>(Refusal.Reason.class);
    private final Counter noOpDeletes;
    private final Counter shells;
    private final Counter lateWrites;
    private final Counter replacedTimes;
    private final Counter sparedRoots;
    private final Counter ignoredRenames;
    private final Counter repeats;
    private final Counter deferrals;
    private final DistributionSummary cascadeSize;
    private final Timer latency;
    private final LongAdder work = new LongAdder();

    /** When each kind of warning was last logged. */
    private final Map<String, Long> lastWarnings = new ConcurrentHashMap<>();

    Meters(MeterRegistry registry) {
        this.registry = registry;
        for (EntityEvent.Operation operation : EntityEvent.Operation.values()) {
            events.put(operation, counter("events", "Events emitted", "operation", operation.name()));
        }
        for (Refusal.Reason reason : Refusal.Reason.values()) {
            deadLetters.put(reason, counter("dead.letters", "Records refused", "reason", reason.name()));
        }
        deletesBy(Deletion.ROOT_RULE);
        messagesOf("ENTITY_DELETE_V2", "applied");
        noOpDeletes = counter("noop.deletes", "Deletes of names that nothing holds");
        shells = counter("shells", "Shells made for references to unknown names");
        lateWrites = counter("late.writes", "Entities left alone because the graph has something newer");
        replacedTimes = counter("replaced.times", "Messages whose time lay in the future, and was replaced");
        sparedRoots = counter("spared.roots", "Entities that a delete named and left alone, because they are newer");
        ignoredRenames = counter("ignored.renames", "Renames onto an entity that stands beside the renamed one");
        repeats = counter("repeated.records", "Records skipped because they had been applied before");
        deferrals = counter("deferred.records", "Records that waited because their transaction was full");
        cascadeSize = DistributionSummary.builder("topple.cascade.size")
                .description("Entities in one cascade")
                .serviceLevelObjectives(1, 10, 100, 1e3, 1e4, 1e5, 1e6)
                .register(registry);
        latency = Timer.builder("topple.latency")
                .description("From a record's timestamp until it has been applied")
                .serviceLevelObjectives(LongStream.of(50, 100, 250, 500, 1000, 5000, 30_000, 300_000, 3_600_000)
                        .mapToObj(Duration::ofMillis)
                        .toArray(Duration[]::new))
                .register(registry);
    }

    /** Grows for as long as the stream threads get something done. */
    long workDone() {
        return work.sum();
    }

    void event(EntityEvent event) {
        work.increment();
        requireNonNull(events.get(event.operation())).increment();
        if (event.deletion() != null) {
            deletesBy(event.deletion().rule()).increment();
        }
    }

    void applied(String type, Outcome outcome, @Nullable Source source) {
        if (outcome.replacedTimes() > 0) {
            replacedTimes.increment(outcome.replacedTimes());
            warn(
                    "The time of {} lies in the future, so its partition's last time stands in for it. Check the sender's clock.",
                    source);
        }
        for (Deletion.Root root : outcome.sparedRoots()) {
            sparedRoots.increment();
            warn(
                    "The delete at {} left {} {} alone, which was written after it.",
                    source,
                    root.typeName(),
                    Printable.of(root.qualifiedName()));
        }
        ignoredRenames.increment(outcome.ignoredRenames());
        String result = outcome.events() > 0
                ? "applied"
                : outcome.unknownTargets() > 0 ? "unknown_target" : outcome.lateWrites() > 0 ? "late" : "unchanged";
        messagesOf(
                        type,
                        outcome.cascades().stream().anyMatch(cascade -> cascade.state() == Cascade.State.HELD)
                                ? "held"
                                : result)
                .increment();
        noOpDeletes.increment(type.startsWith("ENTITY_DELETE") ? outcome.unknownTargets() : 0);
        shells.increment(outcome.shells());
        lateWrites.increment(outcome.lateWrites());
        outcome.cascades().stream()
                .filter(cascade -> cascade.state() == Cascade.State.DELETED)
                .forEach(cascade -> cascadeSize.record(cascade.size()));
    }

    void deadLetter(DeadLetter letter) {
        requireNonNull(deadLetters.get(letter.reason())).increment();
        messagesOf("unknown", "dead_letter").increment();
        warn(
                "Dead letter from {}, {}: {} Run 'topple dead-letters list' for all.",
                letter.record().source(),
                letter.reason(),
                Printable.of(letter.detail()));
    }

    /** Logs each kind of line at most once in ten seconds. The counters have them all. */
    private void warn(String line, @Nullable Object... values) {
        long now = System.nanoTime();
        Long last = lastWarnings.get(line);
        if (last == null || now - last >= QUIET_NANOS) {
            lastWarnings.put(line, now);
            LOG.warn(line, values);
        }
    }

    void processed(Input record) {
        work.increment();
        if (record.channel() == Input.Channel.HOOK) {
            latency.record(System.currentTimeMillis() - record.timestamp(), TimeUnit.MILLISECONDS);
        }
    }

    void deferred() {
        deferrals.increment();
    }

    void repeated() {
        repeats.increment();
    }

    @CanIgnoreReturnValue
    private Counter messagesOf(String type, String outcome) {
        return messages.computeIfAbsent(
                List.of(type, outcome),
                unused -> counter("messages", "Messages and commands", "type", type, "outcome", outcome));
    }

    @CanIgnoreReturnValue
    private Counter deletesBy(String rule) {
        return deletes.computeIfAbsent(rule, unused -> counter("deletes", "Entities deleted", "rule", rule));
    }

    private Counter counter(String name, String description, String... tags) {
        return Counter.builder("topple." + name)
                .description(description)
                .tags(tags)
                .register(registry);
    }
}
