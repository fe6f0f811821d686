package dev.topple.kafka;

import static dev.topple.kafka.ClusterException.await;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Looks at topics, and changes nothing. */
public final class Topics {
    private final Admin admin;

    public Topics(Admin admin) {
        this.admin = admin;
    }

    /** Those of the topics that exist. */
    public Map<String, TopicDescription> describe(Collection<String> topics) {
        Map<String, TopicDescription> found = new TreeMap<>();
        admin.describeTopics(topics).topicNameValues().forEach((topic, description) -> {
            try {
                found.put(topic, await(description));
            } catch (UnknownTopicOrPartitionException e) {
                // It is left out.
            } catch (TopicAuthorizationException e) {
                throw new TopicAuthorizationException(Set.of(topic));
            }
        });
        return found;
    }

    /** The ids of those that exist. A topic that is deleted and made again gets another. */
    public Map<String, String> ids(Collection<String> topics) {
        return ImmutableMap.copyOf(
                Maps.transformValues(describe(topics), topic -> topic.topicId().toString()));
    }

    /** As {@link #ids}, for topics that have all been made, though some broker may have yet to hear of that. */
    public Map<String, String> awaitIds(Collection<String> topics) {
        long deadline = System.nanoTime() + Duration.ofSeconds(15).toNanos();
        while (true) {
            Map<String, String> ids = ids(topics);
            Set<String> missing = Sets.difference(Set.copyOf(topics), ids.keySet());
            if (missing.isEmpty()) {
                return ids;
            }
            if (System.nanoTime() - deadline > 0) {
                throw new UnknownTopicOrPartitionException(
                        "Cannot find the topics " + missing + ", which were there a moment ago.");
            }
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
        }
    }

    /** 0 if there is no such topic. */
    public int partitions(String topic) {
        return partitionsOf(List.of(topic)).size();
    }

    public List<TopicPartition> partitionsOf(Collection<String> topics) {
        Map<String, TopicDescription> found = describe(topics);
        return topics.stream()
                .flatMap(topic -> Stream.ofNullable(found.get(topic)))
                .flatMap(Topics::partitionsOf)
                .toList();
    }

    public static Stream<TopicPartition> partitionsOf(TopicDescription topic) {
        return IntStream.range(0, topic.partitions().size())
                .mapToObj(partition -> new TopicPartition(topic.name(), partition));
    }

    public Config config(String topic) {
        ConfigResource resource = resource(topic);
        try {
            return requireNonNull(
                    await(admin.describeConfigs(List.of(resource)).all()).get(resource));
        } catch (TopicAuthorizationException e) {
            throw new TopicAuthorizationException(Set.of(topic));
        }
    }

    public int maxRecordBytes(String topic) {
        return Integer.parseInt(
                config(topic).get(TopicConfig.MAX_MESSAGE_BYTES_CONFIG).value());
    }

    static ConfigResource resource(String topic) {
        return new ConfigResource(ConfigResource.Type.TOPIC, topic);
    }
}
