package dev.topple.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;

/** The instances of a deployment, each known by its data folder, as the consumer group sees them. */
final class Fleet {
    private final Deployment topple;
    private final Map<Path, ToppleProcess> instances = new LinkedHashMap<>();

    Fleet(Deployment topple) {
        this.topple = topple;
    }

    @CanIgnoreReturnValue
    Path add() {
        Path data = Folders.fresh("data");
        start(data);
        return data;
    }

    void start(Path data) {
        instances.put(data, topple.start(data));
    }

    ToppleProcess process(Path data) {
        return instances.get(data);
    }

    void kill(Path data) {
        instances.remove(data).close();
    }

    void stopAll() {
        instances
                .values()
                .forEach(process ->
                        assertThat(process.stop()).as(process.output()).isZero());
    }

    /** Waits until an instance has the estate of this journal partition. */
    Path owner(int estate) {
        TopicPartition journal = new TopicPartition(topple.topics().journal(), estate);
        return awaitTasks(tasks -> tasks.values().stream().anyMatch(own -> own.contains(journal))).entrySet().stream()
                .filter(instance -> instance.getValue().contains(journal))
                .findFirst()
                .orElseThrow()
                .getKey();
    }

    /** Waits until every instance is in the group, and ready. */
    void awaitAll() {
        instances.values().forEach(ToppleProcess::awaitReady);
        awaitTasks(tasks -> tasks.keySet().equals(instances.keySet()));
    }

    /** Waits until the partitions of each instance in the group meet a condition. */
    @CanIgnoreReturnValue
    Map<Path, Set<TopicPartition>> awaitTasks(Predicate<Map<Path, Set<TopicPartition>>> condition) {
        return await().atMost(ToppleProcess.PATIENCE)
                .failFast(topple::checkAlive)
                .until(this::tasks, condition);
    }

    Collection<MemberDescription> members() {
        try {
            return topple.admin(admin ->
                            admin.describeConsumerGroups(List.of(topple.name)).all())
                    .get(topple.name)
                    .members();
        } catch (GroupIdNotFoundException e) {
            return List.of();
        }
    }

    private Map<Path, Set<TopicPartition>> tasks() throws IOException {
        Map<Path, Set<TopicPartition>> tasks = new HashMap<>();
        for (MemberDescription member : members()) {
            for (Path data : instances.keySet()) {
                Path id = data.resolve("state/instance-id");
                if (Files.exists(id) && member.groupInstanceId().orElseThrow().startsWith(Files.readString(id) + ".")) {
                    tasks.computeIfAbsent(data, unused -> new HashSet<>())
                            .addAll(member.assignment().topicPartitions());
                }
            }
        }
        return tasks;
    }
}
