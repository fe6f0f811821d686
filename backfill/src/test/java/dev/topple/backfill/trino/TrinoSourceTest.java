package dev.topple.backfill.trino;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.topple.backfill.BackfillException;
import dev.topple.backfill.Coverage;
import dev.topple.backfill.JdbcEndpoint;
import dev.topple.backfill.JdbcSession;
import dev.topple.backfill.Reading;
import dev.topple.model.command.Scope;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.utility.MountableFile;

/** Needs the catalogs of {@code src/test/trino}: {@code lake} has a Hive view and a schema with an unparsable type. */
@Tag("trino")
class TrinoSourceTest {
    private static JdbcEndpoint trino;
    private static Reading all;

    @BeforeAll
    static void readEverything() throws SQLException {
        String given = System.getenv("TOPPLE_TRINO_URL");
        trino = new JdbcEndpoint(given != null ? given : startContainer(), null, null);
        try (Connection connection = DriverManager.getConnection(trino.url());
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE SCHEMA IF NOT EXISTS memory.\"it's\"");
            statement.execute("CREATE TABLE IF NOT EXISTS memory.\"it's\".a (id int, \"数据\" date)");
            statement.execute("CREATE TABLE IF NOT EXISTS memory.\"it's\".b (id int)");
            statement.execute("CREATE SCHEMA IF NOT EXISTS memory.\"v1.2\"");
            statement.execute("CREATE TABLE IF NOT EXISTS memory.\"v1.2\".\"secret.log\" (\"a.b\" int)");
        }
        all = read(Set.of(), Map.of("lake", "prod"));
    }

    private static String startContainer() {
        GenericContainer<?> container = new GenericContainer<>("trinodb/trino:434");
        container
                .withCopyToContainer(MountableFile.forHostPath("src/test/trino/catalog"), "/etc/trino/catalog")
                .withCopyToContainer(MountableFile.forHostPath("src/test/trino/metastore"), "/tmp/metastore")
                .withCopyToContainer(MountableFile.forHostPath("src/test/trino/rules.json"), "/etc/trino/rules.json")
                .withCopyToContainer(
                        MountableFile.forHostPath("src/test/trino/access-control.properties"),
                        "/etc/trino/access-control.properties")
                .withEnv("TOPPLE_METASTORE", "/tmp/metastore")
                .withExposedPorts(8080)
                .waitingFor(Wait.forLogMessage(".*SERVER STARTED.*", 1).withStartupTimeout(Duration.ofMinutes(3)))
                .start();
        return "jdbc:trino://" + container.getHost() + ":" + container.getMappedPort(8080) + "?user=topple";
    }

    private static Reading read(Set<String> catalogs, Map<String, String> links) {
        return Reading.of(new TrinoSource(trino, new TrinoSettings("t1", catalogs, links)));
    }

    @Test
    void sendsParentsBeforeChildrenAndNothingOfTrinosOwn() {
        assertThat(all.subjects())
                .startsWith("t1")
                .containsSubsequence(
                        "lake@t1",
                        "lake.shop@t1",
                        "lake.shop.orders@t1",
                        "memory@t1",
                        "memory.it's@t1",
                        "memory.it's.a@t1")
                .noneMatch(name -> name.startsWith("system") || name.contains("information_schema"));
        assertThat(all.get("lake@t1").attributes()).containsEntry("connectorType", "hive");
    }

    @Test
    void describesColumns() {
        assertThat(all.targets("memory.it's.a@t1", "columns"))
                .containsExactly("memory.it's.a.id@t1", "memory.it's.a.数据@t1");
        assertThat(all.targets("memory.it's.b@t1", "columns")).containsExactly("memory.it's.b.id@t1");
        assertThat(all.get("lake.shop.orders.day@t1").attributes())
                .containsAllEntriesOf(Map.of("data_type", "varchar", "ordinal_position", 3L, "is_nullable", true));
    }

    @Test
    void linksOnlyLinkedCatalogsToHive() {
        assertThat(all.targets("lake.shop@t1", "hive_db")).containsExactly("shop@prod");
        assertThat(all.targets("lake.shop.orders@t1", "hive_table")).containsExactly("shop.orders@prod");
        assertThat(all.targets("lake.shop.orders.id@t1", "hive_column")).containsExactly("shop.orders.id@prod");
        assertThat(all.targets("memory.it's.a@t1", "hive_table")).isNull();
    }

    @Test
    void leavesOutTheColumnsOfAHiveView() {
        assertThat(all.targets("lake.shop.recent@t1", "columns")).isNull();
    }

    @Test
    void failsOnlyTheBrokenSchema() {
        Coverage coverage = all.coverage();

        assertThat(coverage.failures()).singleElement().asString().startsWith("Cannot read schema 'lake.broken'");
        assertThat(coverage.isGone("trino_schema", "lake.broken@t1")).isFalse();
        assertThat(coverage.isGone("trino_table", "lake.broken.dropped@t1")).isFalse();
        assertThat(coverage.isGone("trino_table", "lake.shop.recent@t1")).isFalse();
        assertThat(coverage.isGone("trino_table", "lake.shop.dropped@t1")).isTrue();
        assertThat(coverage.isGone("trino_schema", "lake.dropped@t1")).isTrue();
    }

    @Test
    void provesNothingAboutACatalogThatItDidNotRead() {
        Coverage coverage = read(Set.of("memory", "lkae"), Map.of()).coverage();

        assertThat(coverage.failures()).singleElement().asString().startsWith("Cannot read catalog 'lkae'");
        assertThat(coverage.complete()).extracting(Scope::prefix).containsOnly("memory.");
    }

    @Test
    void failsWhenTrinoTurnsItAway() {
        var refused = new JdbcEndpoint(trino.url() + "&sessionProperties=no_such_property:1", null, null);

        assertThatThrownBy(() -> Reading.of(new TrinoSource(refused, new TrinoSettings("t1", Set.of(), Map.of()))))
                .isInstanceOf(BackfillException.class)
                .hasMessageContainingAll("Cannot read Trino at", "no_such_property");
    }

    private static TrinoSource asReader() {
        return new TrinoSource(
                new JdbcEndpoint(trino.url().replace("user=topple", "user=reader"), null, null),
                new TrinoSettings("t1", Set.of("memory"), Map.of()));
    }

    @Test
    void readsAsAUserWhoMaySetNoSessionProperty() {
        assertThat(Reading.of(asReader()).subjects())
                .contains("memory.it's.a@t1")
                .doesNotContain("memory.v1.2.secret.log@t1");
    }

    @ParameterizedTest
    @CsvSource(
            quoteCharacter = '`',
            value = {
                "trino_schema, memory.absent, true",
                "trino_schema, memory.v1.2, false",
                "trino_table, memory.it's.absent, true",
                "trino_table, memory.absent.t, true",
                "trino_table, memory.v1.2.secret.absent, true",
                "trino_table, memory.v1.2.secret.log, false",
                "trino_table, lake.shop.recent, false",
                "trino_table, unloaded.s.t, false",
                "trino_column, memory.it's.a.absent, true",
                "trino_column, memory.it's.a.数据, false",
                "trino_column, memory.v1.2.secret.log.a.b, false"
            })
    void tellsANameThatIsGoneFromOneThatIsHidden(String type, String name, boolean gone) {
        assertThat(asReader().confirmGone(List.of(name + "@t1"), each -> type, each -> each))
                .hasSize(gone ? 1 : 0);
    }

    @Test
    void failsAQueryThatTakesTooLongAndDoesNotTakeItForEmpty() throws SQLException {
        String endless =
                "SELECT sum(a * b * c) FROM UNNEST(sequence(1, 9999)) x(a), UNNEST(sequence(a, 9999)) y(b), UNNEST(sequence(b, 9999)) z(c)";
        try (var session = new JdbcSession(trino, Duration.ofMillis(300))) {
            assertThatThrownBy(() -> session.forEach(endless, List.of(), row -> {}))
                    .isInstanceOf(SQLTimeoutException.class);
        }
    }
}
