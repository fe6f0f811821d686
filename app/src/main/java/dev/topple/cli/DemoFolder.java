package dev.topple.cli;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.topple.settings.Setting;
import dev.topple.settings.Settings;
import dev.topple.settings.SettingsException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Where the demo keeps its data. The sample drops a database, so it is only ever sent into a folder that was empty. That
 * holds for the demo's own folder too, since {@code run} may have put real entities there in the meantime.
 *
 * @param isFilled an earlier demo has sent the sample here
 */
record DemoFolder(Path path, boolean isTemporary, boolean isFilled) implements Closeable {
    private static final String MARKER = "demo.txt";

    /**
     * The folder that the command line names, or else a temporary one. A {@code dataDir} in a file or in the environment
     * is the service's, and is left alone.
     *
     * @param mayGoOn whether the folder of an earlier demo will do
     */
    static DemoFolder of(Settings settings, boolean mayGoOn) throws IOException {
        if (!settings.isOnCommandLine(Setting.DATA_DIR)) {
            return new DemoFolder(Files.createTempDirectory("topple-demo"), true, false);
        }
        Path path = settings.path(Setting.DATA_DIR).toAbsolutePath();
        boolean filled = Files.exists(path.resolve(MARKER));
        if (Files.isDirectory(path) && !MoreFiles.listFiles(path).isEmpty() && !(filled && mayGoOn)) {
            throw new SettingsException("Cannot run the demo in " + path + ": the folder is not empty, and the sample"
                    + " drops a database. Choose a new --data-dir, or start what is there with 'topple run'.");
        }
        return new DemoFolder(path, false, filled);
    }

    void markFilled() throws IOException {
        Files.writeString(path.resolve(MARKER), "'topple demo' has sent its sample to this folder.\n");
    }

    @Override
    public void close() throws IOException {
        if (isTemporary) {
            MoreFiles.deleteRecursively(path, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }
}
