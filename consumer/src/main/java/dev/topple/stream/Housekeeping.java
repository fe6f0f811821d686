package dev.topple.stream;

import static java.util.Objects.requireNonNullElse;

import dev.topple.engine.Engine;
import dev.topple.graph.GraphState;
import dev.topple.history.CascadeLog;
import dev.topple.model.command.Action;
import dev.topple.model.command.Command;
import dev.topple.operation.Tidying;
import dev.topple.pipeline.Pipeline;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

/** What the wall clock brings about. It changes nothing itself, but sends commands, so that the journal has every change. */
final class Housekeeping {
    private static final String USER = "topple";
    private static final Duration LONGEST_INTERVAL = Duration.ofSeconds(10);
    private static final int NAMES_TO_TIDY = 2000;

    private final ServiceSettings settings;
    private final GraphState state;
    private final Pipeline pipeline;
    private final Tidying tidying;
    private final Consumer<Command> commands;
    private final long startedAt;
    private long nextPurge;

    Housekeeping(
            ServiceSettings settings, Engine engine, Pipeline pipeline, Consumer<Command> commands, long startedAt) {
        this.settings = settings;
        this.state = engine.state();
        this.pipeline = pipeline;
        this.tidying = new Tidying(engine);
        this.commands = commands;
        this.startedAt = startedAt;
    }

    static Duration interval(ServiceSettings settings) {
        return Collections.min(List.of(
                LONGEST_INTERVAL, settings.splitWait(), requireNonNullElse(settings.purgeAfter(), LONGEST_INTERVAL)));
    }

    /** A command of the service's own. */
    static Command command(Action action) {
        return Command.of(USER, System.currentTimeMillis(), action);
    }

    /** A command that changes nothing, since no part of a message is that old. It only comes round through the journal. */
    static Command nothing() {
        return Command.of(USER, 0, new Action.ExpireParts());
    }

    void sendDueCommands(long now) {
        // After downtime, the missing parts may only be unread.
        if (now - startedAt >= settings.splitWait().toMillis() && pipeline.hasOverdueParts(now)) {
            commands.accept(Command.of(USER, now, new Action.ExpireParts()));
        }
        Duration age = settings.purgeAfter();
        if (age != null && now >= nextPurge) {
            nextPurge = now + Math.min(age.toMillis(), Duration.ofHours(1).toMillis());
            long before = Math.max(0, now - age.toMillis());
            if (new CascadeLog(state).hasDeletedBefore(before)) {
                commands.accept(Command.of(USER, now, new Action.PurgeBefore(before)));
            }
        }
        tidying.look(now, NAMES_TO_TIDY).ifPresent(tidy -> commands.accept(Command.of(USER, now, tidy)));
    }
}
