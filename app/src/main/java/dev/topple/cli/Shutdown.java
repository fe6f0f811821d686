package dev.topple.cli;

import java.util.concurrent.CompletableFuture;

/**
 * Lets a command finish its work after SIGTERM or Ctrl-C. The JVM would report such an end as a failure, so the hook
 * waits for the command's own exit status and halts with that.
 */
final class Shutdown {
    private static final CompletableFuture<Integer> STATUS = new CompletableFuture<>();

    private Shutdown() {}

    /** Completes when the process is asked to stop. The caller must then return. */
    static CompletableFuture<Void> requested() {
        CompletableFuture<Void> requested = new CompletableFuture<>();
        Runtime.getRuntime()
                .addShutdownHook(new Thread(
                        () -> {
                            requested.complete(null);
                            Runtime.getRuntime().halt(STATUS.join());
                        },
                        "topple-shutdown"));
        return requested;
    }

    static void exit(int status) {
        STATUS.complete(status);
        System.exit(status);
    }
}
