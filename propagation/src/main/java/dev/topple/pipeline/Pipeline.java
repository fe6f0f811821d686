package dev.topple.pipeline;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.engine.Cause;
import dev.topple.engine.Engine;
import dev.topple.graph.GraphState;
import dev.topple.graph.NameIndex;
import dev.topple.model.command.Action;
import dev.topple.model.command.Command;
import dev.topple.model.entity.Source;
import dev.topple.model.hook.Notification;
import dev.topple.model.hook.Refusal;
import dev.topple.model.hook.Refusal.Reason;
import dev.topple.model.wire.CommandFormat;
import dev.topple.model.wire.HookReader;
import dev.topple.model.wire.JsonObject;
import dev.topple.model.wire.Part;
import dev.topple.model.wire.WireLimits;
import dev.topple.operation.Commands;
import dev.topple.order.Tombstones;
import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/**
 * Reassembles, parses and applies records. Each one applies whole, waits for the rest of its message, or becomes a dead
 * letter. A fault of the store or of the output is thrown. Not for several threads.
 */
public final class Pipeline {
    private final Engine engine;
    private final Duration splitWait;
    private final Output out;
    private final HookReader reader;
    private final SplitAssembler splits;
    private final Commands commands;
    private final Positions positions;
    private Iterator<NameIndex.Listing> untidied = Collections.emptyIterator();

    public Pipeline(Engine engine, WireLimits limits, Duration splitWait, Output out) {
        this.engine = engine;
        this.splitWait = splitWait;
        this.out = out;
        reader = new HookReader(limits);
        splits = new SplitAssembler(engine.state().rows(), reader, limits);
        commands = new Commands(engine);
        positions = new Positions(engine.state());
    }

    /** As {@link #accept}, for a record of the journal. Returns false, and does nothing, if it has come before. */
    @CanIgnoreReturnValue
    public boolean acceptOnce(Input record) {
        if (!positions.advance(record)) {
            return false;
        }
        engine.state().commit();
        accept(record);
        return true;
    }

    public void accept(Input record) {
        SplitAssembler.Waiting whole = null;
        try {
            if (record.value() == null) {
                throw new Refusal(Reason.MALFORMED_JSON, "", "The record has no value.");
            }
            JsonObject json = reader.parse(record.value());
            Part part = reader.part(json);
            if (part == null) {
                apply(record, json, false);
            } else if (part.count() == 1) {
                applyUnpacked(record, unpack(part), part.spooled());
            } else {
                SplitAssembler.Waiting message = splits.add(record, part, out);
                whole = message;
                if (message != null) {
                    applyUnpacked(record, reader.unpack(() -> splits.text(message), part.gzip()), part.spooled());
                }
            }
        } catch (Refusal e) {
            Iterable<Input> otherParts = whole == null
                    ? List.of()
                    : Iterables.filter(
                            splits.parts(whole),
                            other -> !other.source().equals(record.source()) || other.slice() != record.slice());
            out.deadLetter(new DeadLetter(record, e.reason(), e.detail(), otherParts));
        }
        if (whole != null) {
            splits.remove(whole);
        }
    }

    private JsonObject unpack(Part part) {
        return reader.unpack(() -> new ByteArrayInputStream(part.text().getBytes(ISO_8859_1)), part.gzip());
    }

    /** Intake packs an outsize record whatever it holds, and that may be a compressed message. */
    private void applyUnpacked(Input record, JsonObject json, boolean spooled) {
        Part inner = reader.part(json);
        if (inner != null && inner.count() > 1) {
            throw new Refusal(
                    Reason.TOO_LARGE,
                    "",
                    "This part of a split message is larger than its topic's max.message.bytes. Lower the hook's atlas.notification.message.max.length.bytes.");
        }
        apply(record, inner == null ? json : unpack(inner), spooled || (inner != null && inner.spooled()));
    }

    private void apply(Input record, JsonObject json, boolean spooled) {
        if (record.channel() == Input.Channel.COMMAND && CommandFormat.isCommand(json)) {
            run(CommandFormat.read(json), record.source());
            return;
        }
        Notification sent = reader.notification(json);
        boolean retried = record.channel() == Input.Channel.RETRY;
        Notification notification = spooled || retried
                ? new Notification(sent.type(), sent.user(), sent.time(), true, sent.message())
                : sent;
        if (retried) {
            checkAge(Cause.of(notification, record.source(), record.timestamp()).time());
        }
        out.applied(notification.type(), engine.apply(notification, record.source(), record.timestamp(), out::event));
    }

    private void checkAge(long time) {
        Duration age = engine.settings().tombstoneAge();
        if (engine.state().clock().latestTime() - time > age.toMillis()) {
            throw new Refusal(
                    Reason.TOO_OLD,
                    "",
                    "The message is from " + Instant.ofEpochMilli(time)
                            + ", before the oldest tombstones that still count, so it could undo a newer delete. Run a backfill instead.");
        }
    }

    private void run(Command command, Source source) {
        if (command.action() instanceof Action.ExpireParts) {
            splits.expire(command.time() - splitWait.toMillis(), "in time (limits.splitWait)", out);
        } else if (command.action() instanceof Action.CheckLogStart start) {
            Optional.ofNullable(positions.check(start)).ifPresent(out::lost);
            engine.state().commit();
        } else {
            out.applied(command.action().name(), commands.run(command, source, out::event, out::nextStep));
        }
    }

    /** Whether an {@link Action.ExpireParts} of this time would give up on a message. */
    public boolean hasOverdueParts(long now) {
        return splits.waiting().stream().anyMatch(message -> message.since() <= now - splitWait.toMillis());
    }

    /** No more will come, so the parts that wait become dead letters. */
    public void endOfInput() {
        splits.expire(Long.MAX_VALUE, "before the input ended", out);
    }

    /** Looks at the next names, and forgets those that hold only a long-expired tombstone. It changes no result. */
    public void tidy(long now, int names) {
        GraphState state = engine.state();
        if (!untidied.hasNext()) {
            untidied = state.names().all();
        }
        Iterators.limit(untidied, names).forEachRemaining(listing -> {
            if (Tombstones.isSpent(
                    state.names().entry(listing),
                    state.clock(),
                    engine.settings().tombstoneAge(),
                    now)) {
                state.names().remove(listing);
            }
        });
        state.commit();
    }
}
