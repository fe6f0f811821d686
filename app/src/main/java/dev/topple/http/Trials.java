package dev.topple.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.topple.api.BatchView;
import dev.topple.api.Requests;
import dev.topple.engine.Engine;
import dev.topple.engine.Outcome;
import dev.topple.graph.Node;
import dev.topple.model.command.Action;
import dev.topple.model.command.Command;
import dev.topple.model.entity.Source;
import dev.topple.model.hook.HookMessage;
import dev.topple.model.hook.Notification;
import dev.topple.model.hook.Reference;
import dev.topple.model.hook.Refusal;
import dev.topple.model.type.EntityType;
import dev.topple.model.wire.CommandFormat;
import dev.topple.model.wire.HookReader;
import dev.topple.model.wire.HookWriter;
import dev.topple.operation.Absence;
import dev.topple.operation.CommandResults;
import dev.topple.operation.Commands;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Runs backfilled messages on an estate's scratch engine, to learn which of them would change it. */
final class Trials {
    /** @param documents those to put on the commands topic */
    record Result(BatchView view, List<String> documents) {}

    private final Engine engine;
    private final String topic;
    private final Absence absence;
    private final List<Integer> changed = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private final List<String> refusals = new ArrayList<>();
    private final List<String> documents = new ArrayList<>();

    private Trials(Question.Snapshot estate) {
        engine = estate.engine();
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
                if (batch.keepGuids()
                        ? tryImport(Command.of(user, time, new Action.Import(upsert)), place)
                        : tryMessage(
                                new Notification(
                                        "ENTITY_CREATE_V2",
                                        user,
                                        time,
                                        true,
                                        absence.withHiddenColumns(upsert, batch.links())),
                                place)) {
                    changed.add(place);
                }
            } catch (Refusal e) {
                refusals.add("Cannot backfill " + subject + ": " + e.detail());
            }
        }
        return result();
    }

    /** All are judged before any is tried, since the cascade of one may take another. */
    private Result prune(Requests.Prune prune, String user) {
        Map<Integer, Node> allowed = new TreeMap<>();
        for (int place = 0; place < prune.names().size(); place++) {
            Requests.Name name = prune.names().get(place);
            Node node = engine.state().live(Call.required(name.type(), "type"), Call.required(name.name(), "name"));
            if (node != null && absence.mayPrune(node, prune.links())) {
                allowed.put(place, node);
            }
        }
        allowed.forEach((place, node) -> {
            HookMessage delete =
                    new HookMessage.Delete(List.of(Reference.byName(node.typeName(), node.name())), true, null);
            // Otherwise it has gone with an earlier one.
            if (engine.state().live(node.typeName(), node.name()) == null
                    || (tryMessage(new Notification("ENTITY_DELETE_V2", user, past(prune.time()), true, delete), place)
                            && node.stamp().time() <= prune.time())) {
                changed.add(place);
            }
        });
        return result();
    }

    private boolean tryMessage(Notification message, int place) {
        return keepIfItChanges(engine.apply(message, source(place), 0, event -> {}), () -> HookWriter.write(message));
    }

    private boolean tryImport(Command command, int place) {
        Outcome outcome = new Commands(engine).run(command, source(place), event -> {}, step -> {});
        notes.addAll(requireNonNull(new CommandResults(engine.state()).get(command.id()))
                .notes());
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
    private static long past(long time) {
        if (time <= 0 || time > System.currentTimeMillis()) {
            throw Call.invalid(
                    "its time, " + Instant.ofEpochMilli(time) + ", is not in the service's past. Check the clocks.");
        }
        return time;
    }

    private Source source(int place) {
        return new Source(topic, 0, place);
    }

    private Result result() {
        return new Result(new BatchView(changed, notes, refusals), documents);
    }
}
