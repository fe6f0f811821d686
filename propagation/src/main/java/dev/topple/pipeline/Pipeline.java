package dev.topple.pipeline;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.engine.Cause;
import dev.topple.engine.Engine;
import dev.topple.engine.Outcome;
import dev.topple.graph.TimeBound;
import dev.topple.model.command.Action;
import dev.topple.model.command.Command;
import dev.topple.model.hook.Notification;
import dev.topple.model.hook.Refusal;
import dev.topple.model.hook.Refusal.Reason;
import dev.topple.model.wire.CommandFormat;
import dev.topple.model.wire.HookReader;
import dev.topple.model.wire.HookWriter;
import dev.topple.model.wire.JsonObject;
import dev.topple.model.wire.Part;
import dev.topple.model.wire.WireLimits;
import dev.topple.operation.Alerts;
import dev.topple.operation.Commands;
import dev.topple.operation.Tidying;
import dev.topple.storage.StoreException;
import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reassembles, parses and applies records. Each one applies whole, waits for the rest of its message, or becomes a dead
 * letter. A bug that a record sets off makes it a dead letter too, or else a {@link PartlyAppliedException}. A fault of
 * the store or of the output is thrown. Not for several threads.
 */
public final class Pipeline {
    /** A message as plain JSON. A hook that spools a compressed message marks only the outer record. */
    private record Envelope(JsonObject json, boolean spooled) {}

    private final Engine engine;
    private final Duration splitWait;
    private final Output out;
    private final HookReader reader;
    private final SplitAssembler splits;
    private final Commands commands;
    private final Positions positions;
    private final PendingOutput pending;

    /** How many writes had reached the store when the message in hand began to change the graph. */
    private long writesBefore;

    public Pipeline(Engine engine, WireLimits limits, Duration splitWait, Output out) {
        this.engine = engine;
        this.splitWait = splitWait;
        this.out = out;
        reader = new HookReader(limits);
        splits = new SplitAssembler(engine.state().rows(), reader, limits);
        commands = new Commands(engine);
        positions = new Positions(engine.state());
        pending = new PendingOutput(out, engine.rules().model());
    }

    /** As {@link #accept}, for a record of the journal. Returns false, and does nothing, if it has come before. */
    @CanIgnoreReturnValue
    public boolean acceptOnce(Input record) {
        boolean fresh = isNew(record);
        if (fresh) {
            accept(record);
        }
        return fresh;
    }

    /** Takes a record of the journal as a dead letter without applying it. Returns false if it has come before. */
    @CanIgnoreReturnValue
    public boolean skipOnce(DeadLetter letter) {
        boolean fresh = isNew(letter.record());
        if (fresh) {
            refuse(letter, smallCommandIn(letter.record()));
        }
        return fresh;
    }

    private boolean isNew(Input record) {
        boolean fresh = positions.advance(record);
        engine.state().commit();
        return fresh;
    }

    /** A record may have been skipped because reading it fills the heap, so only a short one is looked into. */
    private @Nullable Command smallCommandIn(Input record) {
        byte[] value = record.value();
        if (record.channel() != Input.Channel.COMMAND || value == null || value.length > HookWriter.MAX_RECORD_BYTES) {
            return null;
        }
        try {
            return CommandFormat.read(reader.parse(value));
        } catch (RuntimeException e) {
            return null;
        }
    }

    public void accept(Input record) {
        SplitAssembler.Waiting whole = null;
        Command command = null;
        begin();
        try {
            if (record.value() == null) {
                throw new Refusal(Reason.MALFORMED_JSON, "", "The record has no value.");
            }
            JsonObject json = reader.parse(record.value());
            Part part = reader.part(json);
            if (part != null && part.count() > 1) {
                whole = splits.add(record, part, this::giveUp);
                if (whole == null) {
                    return;
                }
                begin();
            }
            Envelope envelope = part == null ? new Envelope(json, false) : unpack(part, whole);
            if (record.channel() == Input.Channel.COMMAND && CommandFormat.isCommand(envelope.json())) {
                command = CommandFormat.read(envelope.json());
                run(command, record);
            } else {
                apply(record, envelope);
            }
            pending.release();
        } catch (RuntimeException | StackOverflowError e) {
            if (e instanceof StoreException || pending.hasFailed()) {
                throw e;
            }
            if (pending.hasReleased() || engine.state().rows().writes() != writesBefore) {
                throw new PartlyAppliedException(record.source(), e);
            }
            engine.state().rollback();
            refuse(
                    new DeadLetter(
                            record,
                            e instanceof Refusal refusal ? refusal : Refusal.ofBug(e),
                            otherParts(whole, record)),
                    command);
        }
        if (whole != null) {
            splits.remove(whole);
        }
    }

    private void begin() {
        pending.begin();
        writesBefore = engine.state().rows().writes();
    }

    private void refuse(DeadLetter letter, @Nullable Command command) {
        if (command != null) {
            commands.refuse(command, letter.record().source(), letter.record().receivedAt(), letter.detail());
        }
        out.deadLetter(letter);
    }

    /** The parts of a message that is given up may be too many to hold, so each goes out at once. */
    private void giveUp(DeadLetter part) {
        pending.add(output -> output.deadLetter(part));
        pending.release();
    }

    private Iterable<Input> otherParts(SplitAssembler.@Nullable Waiting message, Input record) {
        return message == null
                ? List.of()
                : Iterables.filter(
                        splits.parts(message),
                        other -> !other.source().equals(record.source()) || other.slice() != record.slice());
    }

    private JsonObject unpack(Part part) {
        return reader.unpack(() -> new ByteArrayInputStream(part.text().getBytes(ISO_8859_1)), part.gzip());
    }

    /** Intake packs an outsize record whatever it holds, so there may be a compressed message within. */
    private Envelope unpack(Part part, SplitAssembler.@Nullable Waiting whole) {
        JsonObject json = whole == null ? unpack(part) : reader.unpack(() -> splits.text(whole), part.gzip());
        Part inner = reader.part(json);
        if (inner != null && inner.count() > 1) {
            throw new Refusal(
                    Reason.TOO_LARGE,
                    "",
                    "This part of a split message is larger than its topic's max.message.bytes. Lower the hook's atlas.notification.message.max.length.bytes.");
        }
        return inner == null
                ? new Envelope(json, part.spooled())
                : new Envelope(unpack(inner), part.spooled() || inner.spooled());
    }

    private void apply(Input record, Envelope envelope) {
        Notification sent = reader.notification(envelope.json());
        boolean retried = record.channel() == Input.Channel.RETRY;
        Notification notification = envelope.spooled() || retried
                ? new Notification(sent.type(), sent.user(), sent.time(), true, sent.message())
                : sent;
        if (retried) {
            checkAge(Cause.of(notification, record.source(), record.timestamp()).time(), record);
        }
        Outcome outcome = engine.forRecordReceivedAt(record.receivedAt())
                .apply(notification, record.source(), record.timestamp(), pending::event);
        pending.add(output -> output.applied(notification.type(), outcome));
    }

    private void checkAge(long time, Input record) {
        Duration age = engine.settings().tombstoneAge();
        if (engine.state().clock().latestTime(TimeBound.after(record.receivedAt())) - time > age.toMillis()) {
            throw new Refusal(
                    Reason.TOO_OLD,
                    "",
                    "The message is from " + Instant.ofEpochMilli(time)
                            + ", before the oldest tombstones that still count, so it could undo a newer delete. Run a backfill instead.");
        }
    }

    /** The service's own commands have no result, since nobody waits for one. */
    private void run(Command command, Input record) {
        TimeBound bound = TimeBound.after(record.receivedAt());
        if (!bound.admits(command.time())) {
            throw bound.refusal(command.time());
        }
        Action action = command.action();
        if (action instanceof Action.ExpireParts) {
            splits.expire(command.time() - splitWait.toMillis(), "in time (limits.splitWait)", this::giveUp);
        } else if (action instanceof Action.Tidy tidy) {
            new Tidying(engine).forget(tidy, command.time());
        } else if (action instanceof Action.CheckLogStart start) {
            Optional.ofNullable(positions.check(start))
                    .ifPresent(range -> pending.add(output -> output.alert(range.describe())));
            engine.state().commit();
        } else if (action instanceof Action.Alert alert) {
            if (new Alerts(engine.state()).raise(alert)) {
                pending.add(output -> output.alert(alert.text()));
            }
            engine.state().commit();
        } else {
            if (action instanceof Action.Rebuild && commands.isDue(command)) {
                pending.add(output -> output.rebuild(command));
            }
            Outcome outcome = new Commands(engine.forRecordReceivedAt(record.receivedAt()))
                    .run(
                            command,
                            record.source(),
                            record.receivedAt(),
                            pending::event,
                            step -> pending.add(output -> output.nextStep(step)));
            pending.add(output -> output.applied(action.name(), outcome));
        }
    }

    /** Whether an {@link Action.ExpireParts} of this time would give up on a message. */
    public boolean hasOverdueParts(long now) {
        return splits.waiting().stream().anyMatch(message -> message.since() <= now - splitWait.toMillis());
    }

    /** No more will come, so the parts that wait become dead letters. */
    public void endOfInput() {
        splits.expire(Long.MAX_VALUE, "before the input ended", out::deadLetter);
    }
}
