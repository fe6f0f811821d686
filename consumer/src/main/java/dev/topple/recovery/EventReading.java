package dev.topple.recovery;

import static java.util.Objects.requireNonNullElse;

import dev.topple.kafka.EstateRegistry;
import dev.topple.kafka.LogTail;
import dev.topple.model.entity.Source;
import dev.topple.model.hook.Refusal;
import dev.topple.pipeline.Positions;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Follows an estate's events on the output topic, from the first that it still has to the last that was written. */
final class EventReading implements Work {
    private final EstateLog estate;
    private final Announced announced;
    private final Set<String> hookTopics;
    private final Deque<Map.Entry<TopicPartition, Long>> ends;

    /** The source of the last event from each hook partition. */
    private final Map<TopicPartition, Source> lastSources = new HashMap<>();

    private @Nullable LogTail tail;

    EventReading(EstateLog estate, Announced announced) {
        this.estate = estate;
        this.announced = announced;
        hookTopics = new EstateRegistry(estate.cluster()).topicsOf(estate.name());
        ends = new ArrayDeque<>(estate.offsets()
                .ends(estate.offsets().partitionsOf(estate.cluster().topics().entities()))
                .entrySet());
    }

    @Override
    public boolean proceed(BooleanSupplier mayGoOn) {
        while (!ends.isEmpty() && mayGoOn.getAsBoolean()) {
            TopicPartition partition = ends.getFirst().getKey();
            long end = ends.getFirst().getValue();
            LogTail reader = tail != null
                    ? tail
                    : new LogTail(estate.cluster(), partition, estate.offsets().start(partition));
            tail = reader;
            try {
                ConsumerRecord<byte[], byte[]> record = reader.next(end);
                if (record != null) {
                    follow(record);
                } else if (reader.hasReached(end)) {
                    close();
                    ends.removeFirst();
                }
            } catch (OffsetOutOfRangeException e) {
                // Events have expired under the reader, which goes on with the first that is left.
                close();
            }
        }
        return ends.isEmpty();
    }

    /** Whether consumers have heard of a hook record that the graph has yet to apply. */
    boolean isAheadOf(Positions positions) {
        return !lastSources.values().stream().allMatch(positions::hasReached);
    }

    private void follow(ConsumerRecord<byte[], byte[]> record) {
        Announced.Event event;
        try {
            event = announced.parse(requireNonNullElse(record.value(), new byte[0]));
        } catch (Refusal e) {
            // Topple did not write this record.
            return;
        }
        Source source = event.source();
        if (hookTopics.contains(source.topic())) {
            lastSources.put(new TopicPartition(source.topic(), source.partition()), source);
        } else if (!isOwnCommandOrCorrection(event)) {
            return;
        }
        announced.follow(event, record.partition(), Math.max(0, record.timestamp()));
    }

    private boolean isOwnCommandOrCorrection(Announced.Event event) {
        Source source = event.source();
        return source.topic().equals(estate.cluster().topics().commands())
                ? estate.layout().estates().size() == 1 || announced.hasCommand(source.offset(), event.time())
                : source.topic().equals(estate.journal().topic()) && source.partition() == estate.partition();
    }

    @Override
    public void close() {
        if (tail != null) {
            tail.close();
            tail = null;
        }
    }
}
