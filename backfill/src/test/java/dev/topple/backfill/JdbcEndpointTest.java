package dev.topple.backfill;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JdbcEndpointTest {
    @Test
    void keepsPasswordsOutOfItsTextAndOfErrors() {
        var endpoint = new JdbcEndpoint("jdbc:mysql://db/hive?user=hive&password=secret", "hive", "secret");

        assertThat(endpoint).hasToString("jdbc:mysql://db/hive");
        assertThat(endpoint.describe(new SQLException("Bad URL jdbc:mariadb://db/hive?user=hive&password=secret")))
                .isEqualTo("Bad URL jdbc:mysql://db/hive");
    }

    @ParameterizedTest
    @ValueSource(strings = {"jdbc:oracle:thin:hive/secret@db", "jdbc:postgresql://hive:secret@db/hive"})
    void refusesAnUnusableUrlWithoutQuotingIt(String url) {
        assertThatThrownBy(() -> new JdbcEndpoint(url, null, null))
                .hasMessageStartingWith("Cannot use the JDBC URL")
                .hasMessageNotContaining("secret");
    }

    @ParameterizedTest
    @CsvSource({
        "jdbc:trino://t:8080, true",
        "jdbc:trino://t:4430, true",
        "jdbc:trino://t:443/hive?source=x&SSL=false, true",
        "jdbc:trino://t:443?SSL=false, true",
        "jdbc:trino://t:443, false",
        "jdbc:trino://t:443/hive?SSLVerification=CA, false",
        "jdbc:trino://t:8443?source=x&SSL=true, false",
        "jdbc:postgresql://db/hive, false"
    })
    void knowsWhenTrinoIsReachedOverPlainHttp(String url, boolean plain) {
        assertThat(JdbcEndpoint.isPlainHttp(url)).isEqualTo(plain);
    }

    @Test
    void refusesToSendAPasswordOverPlainHttp() {
        assertThatThrownBy(() -> new JdbcEndpoint("jdbc:trino://t:8080", "reader", "secret"))
                .hasMessageContaining("Add SSL=true");
    }
}
