package dev.topple.stream;

import static dev.topple.kafka.ClusterException.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.topple.kafka.Cluster;
import dev.topple.kafka.ClusterException;
import dev.topple.kafka.EstateRegistry;
import dev.topple.kafka.Topics;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.common.errors.GroupIdNotFoundException;

/**
 * An instance's place in the consumer group. It is a static member, so after a crash it has its tasks back as soon as it
 * starts. The broker hands those back unchanged, so the member's id covers all that would make them stale.
 *
 * <pre>id of the state folder . hash of the estates . number of hook partitions</pre>
 */
final class Membership {
    private static final Duration POLL = Duration.ofMillis(250);
    private static final Duration GRACE = Duration.ofSeconds(2);

    private final Cluster cluster;
    private final Admin admin;
    private final String estates;

    Membership(Cluster cluster, Admin admin) {
        this.cluster = cluster;
        this.admin = admin;
        String claims = cluster.estates().stream()
                .flatMap(estate -> estate.hookTopics().stream().map(topic -> estate.name() + " " + topic))
                .sorted()
                .collect(joining(","));
        estates = "."
                + Long.toHexString(Hashing.sha256().hashString(claims, UTF_8).asLong()) + ".";
    }

    String id(Path stateFolder) {
        Path file = stateFolder.resolve("instance-id");
        try {
            if (!Files.exists(file) || Files.size(file) == 0) {
                Files.createDirectories(stateFolder);
                Files.writeString(file, UUID.randomUUID().toString());
            }
            return Files.readString(file).strip()
                    + estates
                    + new Topics(admin, cluster.topics())
                            .partitionsOf(cluster.hookTopics())
                            .size();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Refuses to join instances that have other estates: they would be given tasks that they cannot run.
     *
     * @param sessionTimeout for how long an instance that has crashed still counts as a member
     */
    void checkOthersAgree(Duration sessionTimeout) {
        long deadline = System.nanoTime() + sessionTimeout.plus(GRACE).toNanos();
        if (othersAgree()) {
            return;
        }
        new EstateRegistry(cluster).check();
        while (!othersAgree()) {
            if (System.nanoTime() - deadline > 0) {
                throw new ClusterException("Cannot join " + cluster.applicationId()
                        + ": its running instances have other estates. Stop them all, then start each with the same"
                        + " 'estates' in its settings.");
            }
            Uninterruptibles.sleepUninterruptibly(POLL);
        }
    }

    private boolean othersAgree() {
        return members().stream()
                .flatMap(member -> member.groupInstanceId().stream())
                .allMatch(id -> id.contains(estates));
    }

    /** One for each stream thread of each instance. */
    Collection<MemberDescription> members() {
        String group = cluster.applicationId();
        try {
            return requireNonNull(
                            await(admin.describeConsumerGroups(List.of(group)).all())
                                    .get(group))
                    .members();
        } catch (GroupIdNotFoundException e) {
            return List.of();
        }
    }
}
