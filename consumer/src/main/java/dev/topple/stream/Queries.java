package dev.topple.stream;

import static com.google.common.base.Preconditions.checkArgument;

import dev.topple.engine.Engine;
import dev.topple.graph.GraphState;
import dev.topple.kafka.Cluster;
import dev.topple.kafka.Layout;
import dev.topple.recovery.Bookmark;
import dev.topple.storage.KeyValues;
import dev.topple.storage.ScratchKeyValues;
import dev.topple.storage.StoreException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StoreQueryParameters;
import org.apache.kafka.streams.errors.InvalidStateStoreException;
import org.apache.kafka.streams.state.HostInfo;
import org.apache.kafka.streams.state.QueryableStoreTypes;
import org.jspecify.annotations.Nullable;

/** Reads the committed graph of an estate from outside its task. Safe for several threads. */
public final class Queries {
    /**
     * What a query found.
     *
     * @param exact false if what it read changed during every attempt, so that it may mix two commits
     */
    public record Answer<T>(T value, boolean exact) {}

    /** The graph is not here, or not ready. Asking again soon, or asking its {@link #owner}, may help. */
    public static final class Unavailable extends RuntimeException {
        Unavailable(String estate, @Nullable Throwable cause) {
            super(
                    "Cannot read the estate '" + estate
                            + "' just now: it is starting, being rebuilt, moving to another instance, or changing too fast.",
                    cause);
        }
    }

    private final KafkaStreams streams;
    private final ServiceSettings settings;
    private final Layout layout;
    private final Map<String, Standing> standings;

    Queries(KafkaStreams streams, Surroundings around) {
        this.streams = streams;
        settings = around.settings();
        layout = around.layout();
        standings = around.standings();
    }

    public List<String> estates() {
        return layout.estates();
    }

    /** The {@code host:port} of the instance that has the estate; empty while none does. */
    public Optional<String> owner(String estate) {
        TopicPartition journal = new TopicPartition(settings.cluster().topics().journal(), partition(estate));
        try {
            return streams.metadataForAllStreamsClients().stream()
                    .filter(instance -> instance.topicPartitions().contains(journal))
                    .map(instance -> address(instance.hostInfo()))
                    .findFirst();
        } catch (IllegalStateException e) {
            // Streams has stopped, and is about to be started again.
            return Optional.empty();
        }
    }

    private static String address(HostInfo host) {
        return (host.host().contains(":") ? "[" + host.host() + "]" : host.host()) + ":" + host.port();
    }

    /**
     * Runs a query on one commit of the graph, with an engine of its own. What it writes stays with that engine, so it
     * may be a dry run of anything. It may be run several times, and must not return something lazy.
     *
     * @throws Unavailable also if what the query reads changes too fast for it to see a single commit
     */
    public <T> T read(String estate, Function<Engine, T> query) {
        Answer<T> answer = estimate(estate, query);
        if (!answer.exact()) {
            throw new Unavailable(estate, null);
        }
        return answer.value();
    }

    /** As {@link #read}, for a caller that would rather have an inexact answer than none, and will say which it got. */
    public <T> Answer<T> estimate(String estate, Function<Engine, T> query) {
        return onStore(
                estate,
                store -> CommitView.read(
                                store,
                                view -> query.apply(new Engine(
                                        settings.rules(),
                                        settings.engine(),
                                        GraphState.on(new ScratchKeyValues(view)))))
                        .orElseThrow(() -> new Unavailable(estate, null)));
    }

    /** For an offset of the journal that the group has passed: whether no record before it still waits its turn. */
    public boolean hasApplied(String estate, long offset) {
        return onStore(
                estate,
                store -> Optional.ofNullable(Bookmark.in(store))
                        .map(bookmark -> bookmark.next() >= Math.min(offset, bookmark.received()))
                        .orElse(true));
    }

    /** A graph is read only while it is known to be the journal's, from before the query until after it. */
    private <T> T onStore(String estate, Function<KeyValues, T> query) {
        requireServing(estate);
        try {
            T answer = query.apply(StreamsKeyValues.of(streams.store(StoreQueryParameters.fromNameAndType(
                            Cluster.STORE, QueryableStoreTypes.<byte[], byte[]>keyValueStore())
                    .withPartition(partition(estate)))));
            requireServing(estate);
            return answer;
        } catch (InvalidStateStoreException e) {
            throw new Unavailable(estate, e);
        } catch (StoreException e) {
            throw e.getCause() instanceof InvalidStateStoreException ? new Unavailable(estate, e) : e;
        }
    }

    private void requireServing(String estate) {
        if (!standings.getOrDefault(estate, Standing.UNPROVED).serving()
                || !streams.state().isRunningOrRebalancing()) {
            throw new Unavailable(estate, null);
        }
    }

    private int partition(String estate) {
        int partition = layout.estates().indexOf(estate);
        checkArgument(partition >= 0, "No estate '%s'", estate);
        return partition;
    }
}
