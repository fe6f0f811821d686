package dev.topple.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.api.Address;
import dev.topple.api.ApiException;
import dev.topple.api.CommandView;
import dev.topple.engine.EngineSettings;
import dev.topple.engine.Outcome;
import dev.topple.kafka.CommandSender;
import dev.topple.model.command.Action;
import dev.topple.model.command.Command;
import dev.topple.model.entity.Guid;
import dev.topple.model.entity.Source;
import dev.topple.model.wire.CommandFormat;
import dev.topple.model.wire.JsonValues;
import dev.topple.model.wire.WireLimits;
import dev.topple.operation.CommandResult;
import dev.topple.operation.CommandResults;
import dev.topple.operation.Commands;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Sends a request's command through the commands topic, and learns its real outcome from the estates. */
final class Dispatch {
    private static final int ACCEPTED = 202;
    private static final Duration POLL = Duration.ofMillis(40);

    private final Call call;
    private final Estates estates;
    private final long deadline;

    Dispatch(Call call, Estates estates) {
        this.call = call;
        this.estates = estates;
        deadline = System.nanoTime()
                + Duration.ofSeconds(call.number("wait", 20, 0, 60)).toNanos();
    }

    static void register(Routes routes) {
        routes.answer(Result.class);
        routes.answer(DryRun.class);
        routes.get(Address.V1 + "/commands/{id}", call -> new Dispatch(call, call.estates()).outcome(call.id()));
    }

    /** Does the action in each of the estates, or only tries it if the request says {@code dryRun}. A refusal is status 409. */
    CommandView run(Action action) {
        Command command = command(action);
        String written = new String(CommandFormat.write(command), UTF_8);
        // A command that cannot be read would become a dead letter, and never have a result.
        read(written);
        if (call.flag("dryRun", false)) {
            return view(Lists.transform(estates.all(new DryRun(written)), Estates.Found::value), null);
        }
        call.backend().send(sender -> send(sender, command));
        return outcome(command.id());
    }

    Command command(Action action) {
        return Command.of(call.caller().name(), System.currentTimeMillis(), action);
    }

    void send(CommandSender sender, Command command) {
        estates.names().forEach(estate -> sender.send(estate, command));
    }

    private CommandView outcome(Guid id) {
        CommandView view = view(results(id), address(Address.of("commands", id.toString())));
        return view.done() ? view : accepted(view);
    }

    /** Tells the caller to ask again at the view's URL. */
    CommandView accepted(CommandView view) {
        call.context().status(ACCEPTED).header("Location", requireNonNull(view.url()));
        return view;
    }

    /** With the estates as parameters. */
    String address(Address path) {
        for (String estate : estates.names()) {
            path = path.with("estate", estate);
        }
        return path.text();
    }

    /** Whether every estate is through with the command before the wait is over. */
    boolean awaitEnd(Guid id) {
        return haveEnded(results(id));
    }

    /** False if the wait is over first. */
    @CanIgnoreReturnValue
    boolean await(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline >= 0) {
                return false;
            }
            Uninterruptibles.sleepUninterruptibly(POLL);
        }
        return true;
    }

    private List<CommandResult> results(Guid id) {
        List<CommandResult> results = new ArrayList<>();
        await(() -> {
            results.clear();
            try {
                estates.all(new Result(id)).forEach(found -> results.add(found.value()));
            } catch (ApiException e) {
                // The command is on its topic and will be done, so an estate on the move must not look like a failure.
                if (e.status() != ApiException.UNAVAILABLE) {
                    throw e;
                }
            }
            return haveEnded(results);
        });
        return results;
    }

    private boolean haveEnded(List<CommandResult> results) {
        return results.size() == estates.names().size()
                && results.stream().noneMatch(result -> result.status() == CommandResult.Status.RUNNING);
    }

    private CommandView view(List<CommandResult> results, @Nullable String url) {
        Map<String, Long> counts = new TreeMap<>();
        List<String> notes = new ArrayList<>();
        Guid cascade = null;
        for (CommandResult result : results) {
            if (result.status() == CommandResult.Status.REFUSED) {
                throw new ApiException(
                        ApiException.CONFLICT, "Cannot " + result.action().replace('-', ' ') + ": " + result.refusal());
            }
            result.counts().forEach((name, count) -> counts.merge(name, count, Long::sum));
            notes.addAll(result.notes());
            cascade = result.cascade();
        }
        return new CommandView(haveEnded(results), counts, notes, Objects.toString(cascade, null), url);
    }

    private static Command read(String command) {
        return CommandFormat.read(new JsonValues(WireLimits.DEFAULT).read(command.getBytes(UTF_8)));
    }

    record Result(Guid id) implements Question<CommandResult> {
        @Override
        public @Nullable CommandResult answer(Snapshot estate) {
            return new CommandResults(estate.state()).get(id);
        }
    }

    /** Its writes stay on the heap, so it stops after as much work as the largest cascade. */
    record DryRun(String command) implements Question<CommandResult> {
        @Override
        public @Nullable CommandResult answer(Snapshot estate) {
            Command first = read(command);
            EngineSettings settings = estate.engine().settings();
            Commands commands = new Commands(estate.engine().forRecordReceivedAt(System.currentTimeMillis()));
            Deque<Command> steps = new ArrayDeque<>(List.of(first));
            return estate.backend().trees().inTurn(() -> {
                for (long work = 0; !steps.isEmpty() && work <= settings.cascadeLimit(); work += settings.stepSize()) {
                    Outcome unused =
                            commands.run(steps.poll(), new Source("dry-run", 0, work), event -> {}, steps::add);
                }
                return requireNonNull(new Result(first.id()).answer(estate));
            });
        }
    }
}
