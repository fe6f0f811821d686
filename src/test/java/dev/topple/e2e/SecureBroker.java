package dev.topple.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import dev.topple.broker.EmbeddedBroker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A real broker on loopback that asks for SASL over TLS, and denies all that no ACL allows. Only {@code admin} needs none. */
final class SecureBroker implements AutoCloseable {
    /** Every password here has this in it. */
    static final String SECRET = "s3cr3t";

    private static final String STORE_PASSWORD = "store-" + SECRET;

    private final Path keys = Folders.fresh("tls").resolve("broker.p12");
    private final EmbeddedBroker broker;

    SecureBroker(List<String> users) throws IOException {
        List<String> keytool = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(), "-keystore", keys.toString()));
        keytool.addAll(Splitter.on(' ')
                .splitToList(
                        "-genkeypair -keyalg EC -dname CN=broker -ext san=ip:127.0.0.1 -storepass " + STORE_PASSWORD));
        assertThat(new ProcessBuilder(keytool).start().onExit().join().exitValue())
                .isZero();
        String accounts = users.stream()
                .map(user -> " user_" + user + "=\"" + password(user) + "\"")
                .collect(Collectors.joining());
        broker = EmbeddedBroker.start(
                Folders.fresh("kafka"),
                0,
                ImmutableMap.<String, String>builder()
                        .put("listener.security.protocol.map", "PLAINTEXT:SASL_SSL,CONTROLLER:PLAINTEXT")
                        .put("inter.broker.listener.name", "PLAINTEXT")
                        .put("sasl.enabled.mechanisms", "PLAIN")
                        .put("sasl.mechanism.inter.broker.protocol", "PLAIN")
                        .put(
                                "listener.name.plaintext.plain.sasl.jaas.config",
                                login("admin", password("admin")).replace(";", accounts + ";"))
                        .put("ssl.keystore.location", keys.toString())
                        .put("ssl.keystore.password", STORE_PASSWORD)
                        .put("ssl.truststore.location", keys.toString())
                        .put("ssl.truststore.password", STORE_PASSWORD)
                        .put("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer")
                        // The broker reaches its controller, on another port, without a login.
                        .put("super.users", "User:admin;User:ANONYMOUS")
                        .buildOrThrow());
    }

    String address() {
        return broker.address();
    }

    /** Topple's settings for this user. */
    Map<String, String> settings(String user) {
        return Map.of(
                "kafka.security.protocol",
                "SASL_SSL",
                "kafka.sasl.mechanism",
                "PLAIN",
                "kafka.sasl.jaas.config",
                login(user, password(user)),
                "kafka.ssl.truststore.location",
                keys.toString(),
                "kafka.ssl.truststore.password",
                STORE_PASSWORD);
    }

    static String login(String user, String password) {
        return "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"" + user + "\" password=\""
                + password + "\";";
    }

    private static String password(String user) {
        return user + "-" + SECRET;
    }

    @Override
    public void close() {
        broker.close();
    }
}
