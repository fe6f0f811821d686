package dev.topple.cli;

import java.util.concurrent.CompletableFuture;
import java.util.function.IntSupplier;

/**
 * Lets a command finish its work after SIGTERM or Ctrl-C. The JVM would report such an end as a failure, so the hook
 * waits for the command's own exit status and halts with that.
 */
final class Shutdown {
    private static final CompletableFuture<Integer> STATUS = new CompletableFuture<>();

    /** False where a command runs within another program, whose end is not Topple's to hold up. */
    private static volatile boolean ownsProcess;

    private Shutdown() {}

    /** Completes when the process is asked to stop. The caller must then return. */
    static CompletableFuture<Void> requested() {
        CompletableFuture<Void> requested = new CompletableFuture<>();
        if (!ownsProcess) {
            return requested;
        }
        Runtime.getRuntime()
                .addShutdownHook(new Thread(
                        () -> {
                            requested.complete(null);
                            Runtime.getRuntime().halt(STATUS.join());
                        },
                        "topple-shutdown"));
        return requested;
    }

    /** Runs the program, and exits with its status. */
    static void exitAfter(IntSupplier program) {
        ownsProcess = true;
        try {
            STATUS.complete(program.getAsInt());
        } finally {
            STATUS.complete(Subcommand.FAILED);
        }
        System.exit(STATUS.join());
    }
}
