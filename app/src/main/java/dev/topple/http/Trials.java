package dev.topple.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.topple.api.ApiException;
import dev.topple.api.BatchView;
import dev.topple.api.Requests;
import dev.topple.engine.Engine;
import dev.topple.engine.Outcome;
import dev.topple.model.command.Action;
import dev.topple.model.command.Command;
import dev.topple.model.entity.Source;
import dev.topple.model.hook.Draft;
import dev.topple.model.hook.HookMessage;
import dev.topple.model.hook.Notification;
import dev.topple.model.hook.Refusal;
import dev.topple.model.type.EntityType;
import dev.topple.model.wire.CommandFormat;
import dev.topple.model.wire.HookReader;
import dev.topple.model.wire.HookWriter;
import dev.topple.operation.Absence;
import dev.topple.operation.CommandResult;
import dev.topple.operation.CommandResults;
import dev.topple.operation.Commands;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs backfilled messages on an estate's scratch engine, to learn which of them would change it. The graph moves on
 * before they are applied, so whatever rests on a judgement of {@link Absence} is sent as a command that judges again.
 */
final class Trials {
    /** @param documents those to put on the commands topic */
    record Result(BatchView view, List<String> documents) {}

    private final long now = System.currentTimeMillis();
    private final Engine engine;
    private final String topic;
    private final Absence absence;
    private final List<Integer> changed = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private final List<String> refusals = new ArrayList<>();
    private final List<BatchView.Unlisted> unlisted = new ArrayList<>();
    private final List<Integer> live = new ArrayList<>();
    private final List<String> documents = new ArrayList<>();

    private Trials(Question.Snapshot estate) {
        // Like the real run, a trial must not be late for a time that a wrong clock left in the graph.
        engine = estate.engine().forRecordReceivedAt(now);
        topic = estate.backend().settings().cluster().topics().commands();
        absence = new Absence(engine);
    }

    record TryUpserts(Requests.Backfill batch, String user) implements Question<Result> {
        @Override
        public Result answer(Snapshot estate) {
            return new Trials(estate)
                    .upserts(
                            batch,
                            user,
                            new HookReader(estate.backend().settings().limits()));
        }
    }

    record TryPrune(Requests.Prune prune, String user) implements Question<Result> {
        @Override
        public Result answer(Snapshot estate) {
            return estate.backend().trees().inTurn(() -> new Trials(estate).prune(prune, user));
        }
    }

    private Result upserts(Requests.Backfill batch, String user, HookReader reader) {
        for (int place = 0; place < batch.messages().size(); place++) {
            String subject = "a message";
            try {
                Notification sent = reader.notification(
                        reader.parse(batch.messages().get(place).getBytes(UTF_8)));
                if (!(sent.message() instanceof HookMessage.Upsert upsert)) {
                    throw Call.invalid("a backfilled message must be a create or a full update.");
                }
                subject = upsert.entities().stream()
                        .limit(1)
                        .map(draft ->
                                draft.typeName() + " " + draft.attributes().get(EntityType.QUALIFIED_NAME))
                        .collect(joining());
                long time = past(sent.time());
                if (tryUpsert(upsert, batch, user, time, place)) {
                    changed.add(place);
                }
            } catch (Refusal e) {
                refusals.add("Cannot backfill " + subject + ": " + e.detail());
            }
        }
        return result();
    }

    private boolean tryUpsert(HookMessage.Upsert upsert, Requests.Backfill batch, String user, long time, int place) {
        if (batch.keepGuids()) {
            return tryCommand(Command.of(user, time, new Action.Import(upsert)), place);
        }
        List<Draft> trinoTables = Stream.concat(upsert.entities().stream(), upsert.referred().values().stream())
                .filter(draft -> Absence.listedColumns(draft) != null)
                .toList();
        if (trinoTables.isEmpty()) {
            Notification message = new Notification("ENTITY_CREATE_V2", user, time, true, upsert);
            return keepIfItChanges(
                    engine.apply(message, source(place), 0, event -> {}), () -> HookWriter.write(message));
        }
        for (Draft table : trinoTables) {
            Absence.Columns columns = absence.columnsOf(table, batch.links());
            if (!columns.hidden().isEmpty()) {
                String name = String.valueOf(table.attributes().get(EntityType.QUALIFIED_NAME));
                unlisted.add(new BatchView.Unlisted(name, columns.known(), columns.hidden()));
            }
        }
        return tryCommand(Command.of(user, time, new Action.Backfill(upsert, batch.links())), place);
    }

    private Result prune(Requests.Prune prune, String user) {
        List<Action.Prune> actions = prune.names().stream()
                .map(name -> new Action.Prune(
                        Call.required(name.type(), "type"), Call.required(name.name(), "name"), prune.links()))
                .toList();
        IntStream.range(0, actions.size())
                .filter(place -> isLive(actions.get(place)))
                .forEach(live::add);
        for (int place : live) {
            // One that is no longer live has gone with an earlier one.
            if (!isLive(actions.get(place))
                    || tryCommand(Command.of(user, past(prune.time()), actions.get(place)), place)) {
                changed.add(place);
            }
        }
        return result();
    }

    private boolean isLive(Action.Prune prune) {
        return engine.state().live(prune.typeName(), prune.qualifiedName()) != null;
    }

    private boolean tryCommand(Command command, int place) {
        Outcome outcome = new Commands(engine).run(command, source(place), now, event -> {}, step -> {});
        CommandResult result = requireNonNull(new CommandResults(engine.state()).get(command.id()));
        if (result.status() == CommandResult.Status.REFUSED) {
            throw new ApiException(ApiException.CONFLICT, "Cannot " + result.action() + ": " + result.refusal());
        }
        notes.addAll(result.notes());
        return keepIfItChanges(outcome, () -> CommandFormat.write(command));
    }

    private boolean keepIfItChanges(Outcome outcome, Supplier<byte[]> document) {
        boolean changes = outcome.events() > 0
                || outcome.shells() > 0
                || !outcome.cascades().isEmpty();
        if (changes) {
            documents.add(new String(document.get(), UTF_8));
        }
        return changes;
    }

    /** A message with no time, or one from the future, is late for nothing. */
    private long past(long time) {
        if (time <= 0 || time > now) {
            throw Call.invalid(
                    "its time, " + Instant.ofEpochMilli(time) + ", is not in the service's past. Check the clocks.");
        }
        return time;
    }

    private Source source(int place) {
        return new Source(topic, 0, place);
    }

    private Result result() {
        return new Result(new BatchView(changed, notes, refusals, unlisted, live), documents);
    }
}
