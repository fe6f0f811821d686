package dev.topple.stream;

import com.google.common.collect.Maps;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.kafka.Cluster;
import dev.topple.kafka.ClusterException;
import dev.topple.kafka.ClusterHistory;
import dev.topple.kafka.Layout;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The folder with an instance's local copies of the graphs. It notes the ids of the topics that the copies were made
 * from, so that they are never taken for copies of anything else.
 *
 * <pre>
 * instance-id                      names this instance in the consumer group
 * APPLICATION/topics.properties    from each topic's name to its id
 * APPLICATION/0_PARTITION/         one graph, as Streams keeps it
 * </pre>
 */
final class StateFolder {
    private static final Logger LOG = LoggerFactory.getLogger(StateFolder.class);

    private final Cluster cluster;
    private final Path root;
    private final Path application;

    StateFolder(Path root, Cluster cluster) {
        this.cluster = cluster;
        this.root = root;
        application = root.resolve(cluster.applicationId());
    }

    Path crashNote() {
        return root.resolve("running");
    }

    void removeCrashNote() {
        using(() -> Files.deleteIfExists(crashNote()));
    }

    String instanceId() {
        return using(() -> {
            Path file = root.resolve("instance-id");
            if (!Files.exists(file) || Files.size(file) == 0) {
                Files.createDirectories(root);
                Files.writeString(file, UUID.randomUUID().toString());
            }
            return Files.readString(file).strip();
        });
    }

    /** For a folder that was copied. Streams keeps an id of its own, from which it names its transactions. */
    void forgetIdentity() {
        using(() -> {
            Files.deleteIfExists(root.resolve("instance-id"));
            return Files.deleteIfExists(application.resolve("kafka-streams-process-metadata"));
        });
    }

    boolean hasGraph(int partition) {
        return Files.isDirectory(application.resolve("0_" + partition));
    }

    /**
     * Refuses a folder whose graphs come from another cluster, and leaves it as it is.
     *
     * @param present the ids of the topics that exist
     */
    void requireOwn(Map<String, String> present, ClusterHistory history) {
        Map<String, String> noted = notedIds();
        // Release 0.1.0 noted no ids. Its copies are read again in any case, so the cluster only has to have something
        // to read.
        boolean isOwn = noted.isEmpty()
                ? present.containsKey(cluster.topics().journal()) || present.containsKey(cluster.changelog())
                : noted.entrySet().stream()
                        .anyMatch(id -> id.getValue().equals(present.get(id.getKey()))
                                || history.idsOf(id.getKey()).contains(id.getValue()));
        if (!isOwn && !graphs().isEmpty()) {
            throw new ClusterException("Cannot use " + root.toAbsolutePath() + ": its graph is not from the topics at "
                    + cluster.bootstrapServers()
                    + ". Check bootstrapServers and topics.prefix. To start there all the same, choose another --data-dir,"
                    + " or remove that folder.");
        }
    }

    /** Notes the ids, and removes the graphs unless they are known to be copies of the present changelog. */
    void tieTo(Layout layout) {
        Map<String, String> ids = Maps.toMap(
                List.of(cluster.topics().estates(), cluster.topics().journal(), cluster.changelog()), layout::topicId);
        Map<String, String> noted = notedIds();
        if (!layout.topicId(cluster.changelog()).equals(noted.get(cluster.changelog())) && !graphs().isEmpty()) {
            LOG.info(
                    "Removing the local graphs, which are not known to be copies of the present {}.",
                    cluster.changelog());
            removeGraphs();
        }
        if (!ids.equals(noted)) {
            using(() -> {
                Properties properties = new Properties();
                properties.putAll(ids);
                Path draft = Files.createDirectories(application).resolve("topics.new");
                try (Writer out = Files.newBufferedWriter(draft)) {
                    properties.store(out, "The ids of the topics that the graphs in this folder come from");
                }
                return Files.move(draft, idsFile(), StandardCopyOption.ATOMIC_MOVE);
            });
        }
    }

    /** Streams must not be running. */
    void removeGraphs() {
        for (Path graph : graphs()) {
            using(() -> {
                MoreFiles.deleteRecursively(graph, RecursiveDeleteOption.ALLOW_INSECURE);
                return graph;
            });
        }
    }

    private List<Path> graphs() {
        return !Files.isDirectory(application)
                ? List.of()
                : using(() -> MoreFiles.listFiles(application).stream()
                        .filter(entry -> entry.getFileName().toString().matches("0_\\d+"))
                        .toList());
    }

    private Map<String, String> notedIds() {
        Properties properties = new Properties();
        if (Files.exists(idsFile())) {
            using(() -> {
                properties.load(new ByteArrayInputStream(Files.readAllBytes(idsFile())));
                return properties;
            });
        }
        return Maps.fromProperties(properties);
    }

    private Path idsFile() {
        return application.resolve("topics.properties");
    }

    private interface FileWork<T> {
        T run() throws IOException;
    }

    @CanIgnoreReturnValue
    private static <T> T using(FileWork<T> work) {
        try {
            return work.run();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
