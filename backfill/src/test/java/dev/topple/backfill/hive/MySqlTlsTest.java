package dev.topple.backfill.hive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.topple.backfill.JdbcEndpoint;
import dev.topple.backfill.JdbcSession;
import dev.topple.backfill.hive.TestMetastore.Server;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** MySQL has its defaults: a certificate that it made itself, and caching_sha2_password. MariaDB has no TLS. */
@Tag("sources")
class MySqlTlsTest {
    /** Logs in as a new user, since MySQL asks less of one whose password it has seen before. */
    private static boolean connectsWithTls(Server server, String parameters) throws SQLException {
        String user = "u" + UUID.randomUUID().toString().substring(0, 8);
        String url = server.url().replaceFirst("^jdbc:mariadb:(//[^/]+/).*", "jdbc:mysql:$1") + parameters;
        try (TestMetastore admin = new TestMetastore(server)) {
            admin.execute("CREATE USER " + user + " IDENTIFIED BY 'secret'");
            JdbcEndpoint endpoint = new JdbcEndpoint(url, user, "secret");
            try (JdbcSession session = new JdbcSession(endpoint)) {
                return !session.list("SHOW STATUS LIKE 'Ssl_cipher'", List.of(), row -> row.getString(2))
                        .get(0)
                        .isEmpty();
            } catch (SQLException e) {
                throw new SQLException(endpoint.describe(e));
            } finally {
                admin.execute("DROP USER " + user);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "'', true",
        "?sslMode=PREFERRED, true",
        "?sslMode=REQUIRED&useSSL=false, true",
        "?useSSL=true, true",
        "?useSSL=true&verifyServerCertificate=false&enabledTLSProtocols=TLSv1.2, true",
        "?createDatabaseIfNotExist=true&amp;characterEncoding=UTF-8&amp;serverTimezone=UTC, true",
        "?useUnicode=true&amp;useSSL=false&amp;allowPublicKeyRetrieval=true, false"
    })
    void takesAUrlThatWasWrittenForMySqlsOwnDriver(String parameters, boolean tls) throws SQLException {
        assertThat(connectsWithTls(Server.MYSQL, parameters)).isEqualTo(tls);
    }

    @ParameterizedTest
    @ValueSource(strings = {"?sslMode=VERIFY_CA", "?sslMode=VERIFY_IDENTITY", "?a=b&amp;verifyServerCertificate=true"})
    void checksTheCertificateIfTheUrlAsksForThat(String parameters) {
        assertThatThrownBy(() -> connectsWithTls(Server.MYSQL, parameters)).hasMessageMatching("(?is).*certificat.*");
    }

    @Test
    void namesTheCureIfTheUrlLeavesNoSafeWayToSendThePassword() {
        assertThatThrownBy(() -> connectsWithTls(Server.MYSQL, "?useSSL=false"))
                .hasMessageContaining("sslMode=REQUIRED");
    }

    @Test
    void goesWithoutTlsOnlyIfTheUrlAllowsThat() throws SQLException {
        assertThat(connectsWithTls(Server.MARIADB, "")).isFalse();
        assertThat(connectsWithTls(Server.MARIADB, "?sslMode=PREFERRED")).isFalse();
        for (String insisting : List.of("?useSSL=true", "?requireSSL=true", "?sslMode=REQUIRED")) {
            assertThatThrownBy(() -> connectsWithTls(Server.MARIADB, insisting))
                    .hasMessageContaining("ssl not enabled");
        }
    }
}
