package dev.topple.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.topple.fixtures.Hive;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.utils.internals.SecurityUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Topple as a user who may create nothing, on a cluster that was set up from what {@code doctor} prints. */
class SecureClusterTest {
    private static final Pattern TOPIC = Pattern.compile("(\\S+) +partitions=(\\d+) +((?:\\S+=\\S+ )+)");
    private static final Pattern OPERATION = Pattern.compile("--operation (\\S+)");
    private static final Pattern RESOURCE = Pattern.compile("--(topic|group|transactional-id) (\\S+)");

    private static SecureBroker broker;

    private final Deployment topple = new Deployment(broker.address());

    SecureClusterTest() {
        logIn("admin");
        topple.set("topics.documents", "on").estate("default", 1, topple.hookTopic());
    }

    @BeforeAll
    static void startBroker() throws IOException {
        broker = new SecureBroker(List.of("admin", "topple"));
    }

    @AfterAll
    static void stopBroker() {
        broker.close();
    }

    @AfterEach
    void stop() {
        topple.close();
    }

    @Test
    void runsAndDeletesWithJustWhatDoctorPrintsAndLogsNoSecret() {
        Cli before = doctor();
        assertThat(before.status()).isEqualTo(1);
        setUp(before.out(), acl -> true);
        Cli after = doctor();
        assertThat(after.err()).as(after.out()).isEqualTo("All is in order.\n");
        assertThat(after.status()).isZero();

        ToppleProcess instance = start(Map.of("log.level", "verbose"));
        String url = instance.awaitReady();
        topple.send(Hive.database("d"), Hive.table("d.t", "a"));
        topple.settle();
        Cli delete = Cli.run(List.of("delete", "hive_db", "d@primary", "--yes", "--url", url));
        assertThat(delete.status()).as(delete.err()).isZero();
        assertThat(Event.index(topple.settle())).isEmpty();
        assertThat(topple.records(topple.topics().deletes())).hasSize(4);
        assertThat(Http.get(url + "/api/v1/dead-letters").statusCode()).isEqualTo(200);

        assertThat(instance.stop()).isZero();
        assertThat(instance.output())
                .contains("sasl.jaas.config = [hidden]")
                .doesNotContain(SecureBroker.SECRET, "AuthorizationException", "AUTHORIZATION_FAILED");
    }

    @ParameterizedTest
    @CsvSource({"TOPIC, READ", "TOPIC, WRITE", "TOPIC, DESCRIBE_CONFIGS", "GROUP, READ", "TRANSACTIONAL_ID, WRITE"})
    void doctorNamesEachMissingAcl(ResourceType type, AclOperation operation) {
        String listing = doctor().out();
        Predicate<AclBinding> missing =
                acl -> acl.pattern().resourceType() == type && acl.entry().operation() == operation;
        setUp(listing, missing.negate());

        List<String> names = acls(listing).stream()
                .filter(missing)
                .map(acl -> acl.pattern().name())
                .toList();
        assertThat(problems(doctor()))
                .isNotEmpty()
                .zipSatisfy(names, (line, name) -> assertThat(line).contains(name, "denied"));
    }

    @Test
    void doctorNamesATopicThatIsMissingAndOneThatWouldLoseRecords() {
        String listing = doctor().out();
        setUp(
                listing.replaceFirst(".*\\.deletes +partitions.*", "")
                        .replaceFirst("retention.ms=-1", "retention.ms=600000"),
                acl -> true);

        assertThat(problems(doctor()))
                .satisfiesExactly(
                        line -> assertThat(line).contains(topple.topics().journal(), "its retention.ms is 600000"),
                        line -> assertThat(line).contains(topple.topics().deletes(), "Topple may not create it"));
    }

    @ParameterizedTest
    @CsvSource({"TOPIC, -hook", "TOPIC, .journal", "GROUP, ''", "TRANSACTIONAL_ID, -"})
    void stopsWithOneLineWhenAnAclIsMissing(ResourceType type, String suffix) {
        setUp(
                doctor().out(),
                acl -> acl.pattern().resourceType() != type
                        || !acl.pattern().name().equals(topple.name + suffix));

        ToppleProcess instance = start(Map.of());

        assertThat(instance.awaitExit()).isEqualTo(1);
        assertThat(instance.output().lines().filter(line -> !line.contains(" INFO ")))
                .singleElement()
                .asString()
                .startsWith("Cannot")
                .contains("topple doctor");
    }

    @Test
    void namesAWrongPasswordWithoutLoggingIt() {
        ToppleProcess instance = start(Map.of(
                "log.level",
                "verbose",
                "kafka.sasl.jaas.config",
                SecureBroker.login("topple", "wrong-" + SecureBroker.SECRET)));

        assertThat(instance.awaitExit()).isEqualTo(1);
        assertThat(instance.output()).doesNotContain(SecureBroker.SECRET);
        assertThat(instance.output().lines())
                .last()
                .asString()
                .startsWith("Cannot log in to Kafka")
                .contains("kafka.sasl.jaas.config");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kafka.sasl.jaas.config        | Module required password=half s3cr3t; | Cannot read kafka.sasl.jaas.config. Write it as
            kafka.ssl.truststore.password | wrong-s3cr3t                          | location, type and password under kafka.ssl
            kafka.ssl.truststore.location | missing.p12                           | location, type and password under kafka.ssl
            """)
    void namesAWrongLoginSettingInOneLine(String key, String value, String cure) {
        assertThat(refusal(topple.set(key, value))).contains(cure);
    }

    @Test
    void namesAnUntrustedCertificateInOneLine() {
        assertThat(refusal(topple.unset("kafka.ssl.truststore.location").unset("kafka.ssl.truststore.password")))
                .startsWith("Cannot reach Kafka over TLS")
                .contains("kafka.ssl.truststore.location");
    }

    @Test
    void namesAMissingLoginInOneLine() {
        assertThat(refusal(topple.unset("kafka.sasl.jaas.config"))).startsWith("Cannot read kafka.sasl.jaas.config");
    }

    private String refusal(Deployment wrong) {
        Cli run = wrong.cli("run", "--data-dir", Folders.fresh("data").toString());
        logIn("admin");
        assertThat(run.status()).isNotZero();
        assertThat(run.err()).startsWith("Cannot").hasLineCount(1).doesNotContain(SecureBroker.SECRET);
        return run.err();
    }

    private void logIn(String user) {
        broker.settings(user).forEach(topple::set);
    }

    /** The words of a command, for the user without rights of its own. The test itself stays {@code admin}. */
    private List<String> arguments(Map<String, String> more, String... words) {
        Map<String, String> settings = new HashMap<>(broker.settings("topple"));
        settings.putAll(more);
        List<String> arguments = new ArrayList<>(topple.arguments(words));
        settings.forEach((key, value) -> arguments.addAll(List.of("--set", key + "=" + value)));
        return arguments;
    }

    private Cli doctor() {
        return Cli.run(arguments(Map.of(), "doctor"));
    }

    private ToppleProcess start(Map<String, String> more) {
        return topple.adopt(ToppleProcess.start(
                arguments(more, "run", "--data-dir", Folders.fresh("data").toString())));
    }

    private static List<String> problems(Cli doctor) {
        assertThat(doctor.status()).as(doctor.out()).isEqualTo(1);
        return doctor.out().lines().filter(line -> line.contains("PROBLEM")).toList();
    }

    /** Does what an administrator would with the listing, and waits until the broker knows of it all. */
    private void setUp(String listing, Predicate<AclBinding> granted) {
        List<NewTopic> topics = TOPIC.matcher(listing)
                .results()
                .map(row -> new NewTopic(row.group(1), Integer.parseInt(row.group(2)), (short) 1)
                        .configs(Splitter.on(' ')
                                .withKeyValueSeparator('=')
                                .split(row.group(3).strip())))
                .toList();
        List<AclBinding> acls = acls(listing).stream().filter(granted).toList();
        topple.admin(admin -> admin.createTopics(topics).all());
        topple.admin(admin -> admin.createAcls(acls).all());
        await().atMost(ToppleProcess.PATIENCE)
                .until(() -> topple.admin(admin ->
                                admin.describeAcls(AclBindingFilter.ANY).values())
                        .containsAll(acls));
        await().atMost(ToppleProcess.PATIENCE)
                .until(() -> topple.admin(admin -> admin.listTopics().names())
                        .containsAll(Lists.transform(topics, NewTopic::name)));
    }

    private static List<AclBinding> acls(String listing) {
        return listing.lines().flatMap(SecureClusterTest::aclsOfLine).toList();
    }

    private static Stream<AclBinding> aclsOfLine(String line) {
        PatternType pattern =
                line.contains("--resource-pattern-type prefixed") ? PatternType.PREFIXED : PatternType.LITERAL;
        return RESOURCE.matcher(line)
                .results()
                .flatMap(resource -> OPERATION
                        .matcher(line)
                        .results()
                        .map(operation -> new AclBinding(
                                new ResourcePattern(
                                        ResourceType.fromString(
                                                resource.group(1).replace('-', '_')),
                                        resource.group(2),
                                        pattern),
                                new AccessControlEntry(
                                        "User:topple",
                                        "*",
                                        SecurityUtils.operation(operation.group(1)),
                                        AclPermissionType.ALLOW))));
    }
}
