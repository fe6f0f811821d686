package dev.topple.http;

import com.google.common.collect.EvictingQueue;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import dev.topple.api.Address;
import dev.topple.api.DeadLetterView;
import dev.topple.api.Page;
import dev.topple.model.hook.Refusal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.jspecify.annotations.Nullable;

/** Lists dead letters, newest first. */
final class DeadLetterRoutes {
    private static final int PREVIEW_BYTES = 500;
    /** As bytes, as text, and as JSON while that is written. */
    private static final int COPIES_OF_A_VALUE = 5;

    private record Placed(int partition, long offset, DeadLetterView letter) {}

    private DeadLetterRoutes() {}

    static void register(Routes routes) {
        routes.get(Address.V1 + "/dead-letters", onTopic(DeadLetterRoutes::list));
        routes.get(Address.V1 + "/dead-letters/{id}", onTopic(DeadLetterRoutes::one));
        routes.post(Address.V1 + "/dead-letters/retry", onTopic((call, topic) -> new Retrying(call, topic).start()));
        routes.get(Address.V1 + "/retries/{id}", onTopic((call, topic) -> new Retrying(call, topic).poll()));
    }

    private static Function<Call, Object> onTopic(BiFunction<Call, DeadLetterTopic, Object> endpoint) {
        return call -> {
            call.turn().needTopic();
            try (DeadLetterTopic topic =
                    new DeadLetterTopic(call.backend().settings().cluster())) {
                return endpoint.apply(call, topic);
            }
        };
    }

    private static DeadLetterView one(Call call, DeadLetterTopic topic) {
        ConsumerRecord<byte[], byte[]> letter = topic.get(call.context().pathParam("id"));
        call.turn().need((long) COPIES_OF_A_VALUE * letter.serializedValueSize());
        return DeadLetterTopic.view(letter, Integer.MAX_VALUE);
    }

    /** Letters of the request's estates, and of one reason if that is given. */
    static Predicate<DeadLetterView> filter(Call call, @Nullable String reason) {
        List<String> reasons =
                Stream.of(Refusal.Reason.values()).map(Enum::name).toList();
        if (reason != null && !reasons.contains(reason)) {
            throw Call.invalid("'reason' must be one of " + reasons + ".");
        }
        Set<String> estates = new HashSet<>(call.estates().names());
        return letter -> (reason == null || reason.equals(letter.reason()))
                && (call.text("estate") == null || estates.contains(letter.estate()));
    }

    private static Page<DeadLetterView> list(Call call, DeadLetterTopic topic) {
        String cursor = call.text("cursor");
        int limit = call.limit();
        Predicate<DeadLetterView> wanted = filter(call, call.text("reason"));
        List<Long> start = topic.start();
        List<Long> before =
                new ArrayList<>(cursor == null ? topic.end(IsolationLevel.READ_COMMITTED) : topic.parse(cursor));
        List<Iterator<Placed>> partitions = IntStream.range(0, start.size())
                .mapToObj(partition -> newest(
                                topic, partition, start.get(partition), before.get(partition), limit + 1, wanted)
                        .iterator())
                .toList();
        Iterator<Placed> merged = Iterators.mergeSorted(
                partitions, Comparator.comparing(placed -> -placed.letter().time()));
        List<DeadLetterView> letters = new ArrayList<>();
        Iterators.limit(merged, limit).forEachRemaining(placed -> {
            letters.add(placed.letter());
            before.set(placed.partition(), placed.offset());
        });
        return new Page<>(letters, merged.hasNext() ? DeadLetterTopic.write(before) : null);
    }

    /** Kafka reads only forwards, so this goes back in spans that grow. */
    private static List<Placed> newest(
            DeadLetterTopic topic,
            int partition,
            long start,
            long before,
            int count,
            Predicate<DeadLetterView> wanted) {
        List<Placed> found = new ArrayList<>();
        for (long to = before, span = 2L * count; to > start && found.size() < count; to -= span, span *= 4) {
            Queue<Placed> last = EvictingQueue.create(count - found.size());
            topic.read(
                    partition,
                    Math.max(start, to - span),
                    to,
                    record -> DeadLetterTopic.letter(record, PREVIEW_BYTES)
                            .filter(wanted)
                            .ifPresent(letter -> last.add(new Placed(partition, record.offset(), letter))));
            found.addAll(Lists.reverse(List.copyOf(last)));
        }
        return found;
    }
}
