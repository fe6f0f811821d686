package dev.topple.stream;

import static dev.topple.kafka.ClusterException.await;
import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Aborts the open transactions of instances that have left the group. Until then they block every committed read behind
 * them, and their timeout is long enough for the largest cascade.
 */
final class TransactionReaper {
    private static final Logger LOG = LoggerFactory.getLogger(TransactionReaper.class);

    private final Admin admin;
    private final Membership membership;
    /** Streams calls a thread's producer {@code app-process-n}, and its consumer {@code app-process-StreamThread-n-consumer}. */
    private final Pattern transactionalId;

    TransactionReaper(Admin admin, String applicationId, Membership membership) {
        this.admin = admin;
        this.membership = membership;
        transactionalId = Pattern.compile(
                "(" + Pattern.quote(applicationId) + "-\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12})-(\\d+)");
    }

    void reap() {
        // Transactions are listed first: whoever opened one was a member by then.
        List<Matcher> open = await(admin.listTransactions(
                                new ListTransactionsOptions().filterStates(List.of(TransactionState.ONGOING)))
                        .all())
                .stream()
                .map(TransactionListing::transactionalId)
                .map(transactionalId::matcher)
                .filter(Matcher::matches)
                .toList();
        if (open.isEmpty()) {
            return;
        }
        Set<String> members =
                membership.members().stream().map(MemberDescription::clientId).collect(toSet());
        List<String> departed = open.stream()
                .filter(id -> !members.contains(id.group(1) + "-StreamThread-" + id.group(2) + "-consumer"))
                .map(Matcher::group)
                .toList();
        if (!departed.isEmpty()) {
            await(admin.fenceProducers(departed).all());
            LOG.info("Aborted the open transactions of a departed instance: {}", departed);
        }
    }
}
