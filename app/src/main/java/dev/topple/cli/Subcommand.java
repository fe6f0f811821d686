package dev.topple.cli;

import dev.topple.settings.Logging;
import dev.topple.settings.Setting;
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
        Setup setup = setup();
        Logging.choose(setup.settings.get(Setting.LOG_FORMAT), logging(setup.settings.get(Setting.LOG_LEVEL)));
        return run(setup, root().terminal);
    }

    final Setup setup() {
        return new Setup(root().options.settings(root().terminal.environment()), root().options);
    }

    private Topple root() {
        return (Topple) spec.root().userObject();
    }
}
