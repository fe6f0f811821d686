package dev.topple.cli;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CaseFormat;
import com.google.common.collect.Lists;
import dev.topple.kafka.Checkup;
import dev.topple.kafka.Cluster;
import dev.topple.kafka.TopicPlan;
import dev.topple.stream.StreamsProperties;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.acl.AclOperation;
import picocli.CommandLine.Command;

@Command(
        description =
                "List the topics, group, transactional ids and ACLs that Topple needs, and check each on the cluster.")
final class DoctorCommand extends Subcommand {
    private int problems;

    @Override
    int run(Setup setup, Terminal terminal) {
        Cluster cluster = setup.cluster();
        Duration timeout = StreamsProperties.transactionTimeout(setup.engine().cascadeLimit());
        try (Admin admin = cluster.admin()) {
            Checkup checkup;
            try {
                checkup = new Checkup(cluster, admin);
            } catch (KafkaException e) {
                // Whoever sets the cluster up needs the list before Topple can get in.
                report(cluster, timeout, Optional.empty(), terminal);
                throw e;
            }
            report(cluster, timeout, Optional.of(checkup), terminal);
        }
        terminal.tell(problems == 0 ? "All is in order." : problems + (problems == 1 ? " problem." : " problems."));
        return problems == 0 ? DONE : FAILED;
    }

    private void report(Cluster cluster, Duration timeout, Optional<Checkup> checkup, Terminal terminal) {
        Function<Function<Checkup, Optional<String>>, String> status =
                check -> checkup.map(check).map(this::status).orElse("not checked");
        terminal.print("Hook topics");
        Table hooks = new Table();
        cluster.hookTopics().forEach(topic -> hooks.add(topic, status.apply(each -> each.hookTopic(topic))));
        hooks.print(terminal);

        terminal.print("");
        terminal.print("Topple's topics, with replication "
                + requireNonNullElse(cluster.topics().replication(), "3 or as many as there are brokers")
                + ", and min.insync.replicas=2 from replication 3 on");
        Table own = new Table();
        List<TopicPlan> plans = TopicPlan.all(
                cluster,
                cluster.estates().size(),
                checkup.map(Checkup::recordBytes).orElse(TopicPlan.recordBytes(0)));
        for (TopicPlan plan : plans) {
            String found = status.apply(each -> each.ownTopic(plan));
            own.add(
                    plan.name(),
                    "partitions=" + plan.partitions(),
                    plan.config().entrySet().stream().map(Object::toString).collect(joining(" ")),
                    found.equals("ok") && !checkup.orElseThrow().exists(plan.name()) ? "ok: will be created" : found);
        }
        own.print(terminal);

        terminal.print("");
        terminal.print("Brokers: version " + Checkup.LEAST_BROKER_VERSION
                + " or later, with transaction.max.timeout.ms of at least " + timeout.toMillis());
        Table names = new Table();
        names.add("group", cluster.applicationId(), status.apply(Checkup::group));
        names.add(
                "transactional ids", cluster.applicationId() + "-*", status.apply(each -> each.transactions(timeout)));
        names.print(terminal);

        terminal.print("");
        terminal.print("ACLs, as options for kafka-acls.sh --add --allow-principal User:NAME");
        terminal.print("  " + operations(Checkup.ON_HOOK_TOPICS) + topics(cluster.hookTopics()));
        terminal.print("  " + operations(Checkup.ON_OWN_TOPICS) + topics(Lists.transform(plans, TopicPlan::name)));
        terminal.print("  --operation Read --group " + cluster.applicationId());
        terminal.print("  --operation Write --transactional-id " + cluster.applicationId()
                + "- --resource-pattern-type prefixed");
        terminal.print(
                "For Topple to create and adjust its topics itself, add Create, Alter and AlterConfigs on them.");
    }

    private String status(Optional<String> problem) {
        problems += problem.isPresent() ? 1 : 0;
        return problem.map(text -> "PROBLEM: " + text).orElse("ok");
    }

    private static String operations(Set<AclOperation> operations) {
        return operations.stream()
                .map(operation ->
                        "--operation " + CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, operation.name()))
                .collect(joining(" "));
    }

    private static String topics(List<String> names) {
        return names.stream().map(name -> " --topic " + name).collect(joining());
    }
}
