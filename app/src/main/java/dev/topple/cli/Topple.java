package dev.topple.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.io.PrintWriter;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The entry point. Exit status 0 is done, 1 is done with dead letters or failed, and 2 is wrong usage or settings. */
@Command(
        name = "topple",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        versionProvider = Topple.Version.class,
        usageHelpAutoWidth = true,
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "Reads Atlas hook notifications, and emits every delete that follows from them.")
public final class Topple {
    private static final ImmutableMap<String, Supplier<Object>> COMMANDS =
            ImmutableMap.<String, Supplier<Object>>builder()
                    .put("demo", () -> new DemoCommand())
                    .put("run", () -> new RunCommand())
                    .put("broker", () -> new BrokerCommand())
                    .put("apply", () -> new ApplyCommand())
                    .put("publish", () -> new PublishCommand())
                    .put("tail", () -> new TailCommand())
                    .put("types", () -> new TypesCommand())
                    .put("doctor", () -> new DoctorCommand())
                    .put("replay", () -> new ReplayCommand())
                    .put("verify", () -> new VerifyCommand())
                    .put("rebuild", () -> new RebuildCommand())
                    .put("skip", () -> new SkipCommand())
                    .put("explain", () -> new ExplainCommand())
                    .put("delete", () -> new DeleteCommand())
                    .put("cascades", () -> new CascadesCommand())
                    .put("restore", () -> new RestoreCommand())
                    .put("purge", () -> new PurgeCommand())
                    .put("held", () -> new HeldCommand())
                    .put("dead-letters", () -> new DeadLettersCommand())
                    .put("republish", () -> new RepublishCommand())
                    .put("alerts", () -> new AlertsCommand())
                    .put("backfill", () -> new BackfillCommand())
                    .put("reconcile", () -> new ReconcileCommand())
                    .buildOrThrow();

    @Mixin
    final CommonOptions options = new CommonOptions();

    final Terminal terminal;

    private Topple(Terminal terminal) {
        this.terminal = terminal;
    }

    public static void main(String[] arguments) {
        Shutdown.exitAfter(() -> run(Terminal.system(), arguments));
    }

    /** Runs one command, and returns its exit status. */
    public static int run(Terminal terminal, String... arguments) {
        CommandLine line = new CommandLine(new Topple(terminal));
        // Reading the options of every command would take longer than a small 'apply' does.
        String first = arguments.length == 0 ? "" : arguments[0];
        Maps.filterKeys(COMMANDS, name -> name.equals(first) || !COMMANDS.containsKey(first))
                .forEach((name, command) -> line.addSubcommand(name, command.get()));
        return line.setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setOut(new PrintWriter(terminal.out(), true, UTF_8))
                .setErr(new PrintWriter(terminal.err(), true, UTF_8))
                .setParameterExceptionHandler((error, unused) -> {
                    terminal.tell(error.getMessage() + ". See '"
                            + error.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
                    CommandLine.UnmatchedArgumentException.printSuggestions(error, terminal.err());
                    return CommandLine.ExitCode.USAGE;
                })
                .setExecutionExceptionHandler((error, unused, parsed) -> Failures.report(error, terminal))
                .execute(arguments);
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "topple " + requireNonNullElse(Topple.class.getPackage().getImplementationVersion(), "(not packaged)")
            };
        }
    }
}
