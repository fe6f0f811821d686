package dev.topple.cli;

import dev.topple.settings.Logging;
import dev.topple.settings.Setting;
import dev.topple.settings.Settings;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command of the command line. */
abstract class Subcommand implements Callable<Integer> {
    static final int DONE = 0;
    static final int FAILED = 1;

    @Spec
    CommandSpec spec;

    /** Returns the exit status. */
    abstract int run(Setup setup, Terminal terminal) throws Exception;

    /** How much is logged, given the setting. Only a service has anything to log; other commands print their results. */
    Logging.Detail logging(Logging.Detail configured) {
        return configured == Logging.Detail.VERBOSE ? configured : Logging.Detail.OFF;
    }

    @Override
    public final Integer call() throws Exception {
        Topple root = (Topple) spec.root().userObject();
        Settings settings = root.options.settings(root.terminal.environment());
        Logging.choose(settings.get(Setting.LOG_FORMAT), logging(settings.get(Setting.LOG_LEVEL)));
        return run(new Setup(settings, root.options), root.terminal);
    }
}
