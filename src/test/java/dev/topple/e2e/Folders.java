package dev.topple.e2e;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Scratch folders under the build's own, where the logs of a failed test can still be read. */
final class Folders {
    private static final Path ROOT = Path.of("target", "scratch").toAbsolutePath();

    static {
        try {
            if (Files.exists(ROOT)) {
                MoreFiles.deleteRecursively(ROOT, RecursiveDeleteOption.ALLOW_INSECURE);
            }
            Files.createDirectories(ROOT);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Folders() {}

    static void wipe(Path folder) {
        try {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Path fresh(String prefix) {
        try {
            return Files.createTempDirectory(ROOT, prefix + "-");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
