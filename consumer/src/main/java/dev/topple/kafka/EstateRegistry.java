package dev.topple.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.model.wire.JsonObject;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/**
 * Remembers which estate has which journal partition and which hook topics. It refuses a change of estates that would
 * strand stored entities in a graph that no longer hears of them.
 *
 * <p>The estates topic holds one record for each claim, and the first claim wins: {@code {"topple": 1, "estate": "eu", "topic": "ATLAS_HOOK", "starts": {"0": 41}}}.
 */
public final class EstateRegistry {

    private final Cluster cluster;

    public EstateRegistry(Cluster cluster) {
        this.cluster = cluster;
    }

    /** Adds what is new in the settings. Returns the estates' names by journal partition. */
    public List<String> register() {
        Map<String, String> claims = checked(read());
        List<Map<String, Object>> fresh = new ArrayList<>();
        for (Estate estate : cluster.estates()) {
            estate.hookTopics().stream()
                    .filter(topic -> !claims.containsKey(topic))
                    .forEach(topic -> fresh.add(
                            ImmutableMap.of("estate", estate.name(), "topic", topic, "starts", starts(topic))));
        }
        new EstatesTopic(cluster).append(EstatesTopic.CLAIM, fresh);
        return names(fresh.isEmpty() ? claims : checked(read()));
    }

    /** The hook topics that the estate reads, or has ever read. */
    public Set<String> topicsOf(String estate) {
        return Set.copyOf(Maps.filterValues(read(), estate::equals).keySet());
    }

    /** The estates' names by journal partition, as far as they are registered. */
    public List<String> registered() {
        return names(read());
    }

    /** Throws if the settings would strand stored entities. */
    public void check() {
        checked(read());
    }

    /** Where each partition began when Topple first saw its topic. What expired before that is no loss. */
    public ToLongFunction<TopicPartition> firstStarts() {
        Map<String, JsonObject> claims = claims();
        return partition -> new JsonObject(
                        requireNonNull(claims.get(partition.topic())).map("starts"))
                .number(String.valueOf(partition.partition()), 0);
    }

    private Map<String, Long> starts(String topic) {
        try (KafkaConsumer<byte[], byte[]> consumer = cluster.consumer()) {
            return consumer
                    .beginningOffsets(Lists.transform(
                            consumer.partitionsFor(topic), info -> new TopicPartition(topic, info.partition())))
                    .entrySet()
                    .stream()
                    .filter(start -> start.getValue() > 0)
                    .collect(toMap(start -> String.valueOf(start.getKey().partition()), Map.Entry::getValue));
        }
    }

    private static List<String> names(Map<String, String> claims) {
        return claims.values().stream().distinct().toList();
    }

    @CanIgnoreReturnValue
    private Map<String, String> checked(Map<String, String> claims) {
        for (Estate estate : cluster.estates()) {
            for (String topic : estate.hookTopics()) {
                String owner = claims.getOrDefault(topic, estate.name());
                if (!owner.equals(estate.name())) {
                    throw new ClusterException("Cannot move the topic " + topic + " to the estate '" + estate.name()
                            + "': its entities are stored in '" + owner + "'. Put it back under estates." + owner
                            + ".");
                }
            }
        }
        for (String name : names(claims)) {
            if (cluster.estates().stream().noneMatch(estate -> estate.name().equals(name))) {
                throw new ClusterException(
                        "Cannot drop the estate '" + name + "': its entities are stored. Keep estates." + name
                                + " in the settings. It may list no topics.");
            }
        }
        return claims;
    }

    /** From topic to estate, in the order of the claims. */
    private Map<String, String> read() {
        return Maps.transformValues(claims(), claim -> claim.text("estate"));
    }

    private Map<String, JsonObject> claims() {
        Map<String, JsonObject> claims = new LinkedHashMap<>();
        new EstatesTopic(cluster)
                .read()
                .get(EstatesTopic.CLAIM)
                .forEach(claim -> claims.putIfAbsent(claim.text("topic"), claim));
        return claims;
    }
}
