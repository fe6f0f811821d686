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

/** What the wall clock brings about. Whatever changes a result goes round as a command, so that the journal has it. */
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
            ServiceSettings settings, GraphState state, Pipeline pipeline, Consumer<Command> commands, long startedAt) {
        this.settings = settings;
        this.state = state;
        this.pipeline = pipeline;
        this.tidying = new Tidying(new Engine(settings.rules(), settings.engine(), state));
        this.commands = commands;
        this.startedAt = startedAt;
    }

    Duration interval() {
        return Collections.min(List.of(
                LONGEST_INTERVAL, settings.splitWait(), requireNonNullElse(settings.purgeAfter(), LONGEST_INTERVAL)));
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
            if (new CascadeLog(state).newestFirst(CascadeLog.idAt(before)).hasNext()) {
                commands.accept(Command.of(USER, now, new Action.PurgeBefore(before)));
            }
        }
    }

    void tidy(long now) {
        tidying.look(now, NAMES_TO_TIDY).ifPresent(tidy -> commands.accept(Command.of(USER, now, tidy)));
    }

    /** Has a record come round through the journal. It changes nothing, since no part is that old. */
    void wake() {
        commands.accept(Command.of(USER, 0, new Action.ExpireParts()));
    }
}
