package dev.topple.recovery;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.topple.kafka.ClusterException;
import dev.topple.kafka.ClusterHistory;
import dev.topple.kafka.TopicReader;
import dev.topple.model.entity.Guid;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Decides whether an estate can be rebuilt without misleading its consumers, and how to learn what they were told. */
public final class RebuildPlanner {
    public static final String CONSENT_COMMAND = "'topple rebuild --allow-inexact'";

    private final EstateLog estate;

    public RebuildPlanner(EstateLog estate) {
        this.estate = estate;
    }

    /**
     * Changes nothing.
     *
     * @param graphIsWhole the present graph has all that the service wrote
     * @throws ClusterException if it cannot be done
     */
    public RebuildState plan(long silentUntil, boolean graphIsWhole, @Nullable Guid command) {
        requireWholeJournal(estate);
        ClusterHistory history = ClusterHistory.of(estate.cluster());
        long eventsLostBefore = graphIsWhole ? 0 : eventsLostBefore(history);
        boolean exact = history.hasOnlyRules(estate.rules());
        if (eventsLostBefore > 0 && !exact && !history.hasConsent()) {
            throw new ClusterException("Cannot rebuild the estate '" + estate.name()
                    + "' with the guids that consumers have: "
                    + estate.cluster().topics().entities() + " no longer has its first events, and the journal was not"
                    + " always applied under the present release and rules. To rebuild all the same, run "
                    + CONSENT_COMMAND
                    + ", start again, and fill a new index with 'topple republish'.");
        }
        return new RebuildState(
                RebuildState.Phase.PREPARE,
                silentUntil,
                exact ? eventsLostBefore : 0,
                estate.rules(),
                command,
                Maps.toMap(List.of("created", "deleted", "keptGuids", "updated"), correction -> 0L));
    }

    static void requireWholeJournal(EstateLog estate) {
        String journal = estate.journal().topic();
        long start = estate.offsets().start(estate.journal());
        if (start > 0 || ClusterHistory.of(estate.cluster()).wasReplaced(journal)) {
            throw journalIsNotWhole("the estate '" + estate.name() + "'", journal, start);
        }
    }

    /** The refusal for a journal whose first offset is {@code start}. That is 0 if the topic was made again. */
    public static ClusterException journalIsNotWhole(String what, String journal, long start) {
        return new ClusterException("Cannot rebuild " + what + ": the journal " + journal
                + (start > 0 ? " has lost its records before offset " + start : " was deleted")
                + ". Start afresh under another applicationId and topics.prefix, run 'topple backfill', and mend the index"
                + " with 'topple reconcile'.");
    }

    /** The time from which the output topic has every event, or 0 if it has them all. */
    private long eventsLostBefore(ClusterHistory history) {
        String topic = estate.cluster().topics().entities();
        long time = 0;
        for (Map.Entry<TopicPartition, Long> start :
                estate.offsets().starts(estate.offsets().partitionsOf(topic)).entrySet()) {
            if (start.getValue() > 0 || history.wasReplaced(topic)) {
                try (TopicReader reader = TopicReader.toEnd(estate.cluster(), List.of(start.getKey()))) {
                    time = Math.max(
                            time,
                            reader.hasNext() ? requireNonNull(reader.next()).timestamp() : estate.startedAt());
                }
            }
        }
        return time;
    }
}
