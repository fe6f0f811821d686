package dev.topple.cli;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.topple.kafka.ClusterException;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** Keeps other processes out of a folder until it is closed, or this process ends. */
record FolderLock(FileChannel file) implements Closeable {
    /** Creates the folder if need be. */
    static FolderLock of(Path folder) {
        try {
            FileChannel file = FileChannel.open(Files.createDirectories(folder).resolve("topple.lock"), CREATE, WRITE);
            if (file.tryLock() == null) {
                file.close();
                throw new ClusterException("Cannot use " + folder.toAbsolutePath()
                        + ": another Topple is using it. Stop that one, or choose another --data-dir.");
            }
            return new FolderLock(file);
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "Cannot write to " + folder.toAbsolutePath() + " (" + e
                            + "). Make it a writable folder, or choose another --data-dir.",
                    e);
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
