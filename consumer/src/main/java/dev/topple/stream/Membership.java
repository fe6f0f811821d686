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
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.function.BooleanSupplier;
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

    /** Instances that differ in this cannot share a graph. Release 0.1.0, which had none, keeps no bookmark. */
    private static final String WAY_OF_WORKING = "bookmark 1:";

    private final Cluster cluster;
    private final Admin admin;
    private final String estates;

    Membership(Cluster cluster, Admin admin) {
        this.cluster = cluster;
        this.admin = admin;
        String claims = cluster.estates().stream()
                .flatMap(estate -> estate.hookTopics().stream().map(topic -> estate.name() + " " + topic))
                .sorted()
                .collect(joining(",", WAY_OF_WORKING, ""));
        estates = "."
                + Long.toHexString(Hashing.sha256().hashString(claims, UTF_8).asLong()) + ".";
    }

    String id(StateFolder folder) {
        return folder.instanceId()
                + estates
                + new Topics(admin).partitionsOf(cluster.hookTopics()).size();
    }

    /**
     * Waits until no instance runs, and aborts the transactions that they left open. The group's offsets may then be set.
     *
     * @return false if one still runs after this long
     */
    boolean awaitEmpty(Duration patience, BooleanSupplier giveUp) {
        long deadline = System.nanoTime() + patience.plus(GRACE).toNanos();
        while (!members().isEmpty()) {
            if (System.nanoTime() - deadline > 0 || giveUp.getAsBoolean()) {
                return false;
            }
            Uninterruptibles.sleepUninterruptibly(POLL);
        }
        new TransactionReaper(admin, cluster.applicationId(), this).reap();
        return true;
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
                        + " 'estates' in its settings. An upgrade from release 0.1.0 needs such a stop too.");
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
