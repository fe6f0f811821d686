package dev.topple.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Backfills catalogs with no link to Hive, under the access rules of {@code backfill/src/test/trino/rules.json}. The
 * user {@code topple} sees all. A {@code reader} does not see the schema {@code hidden}, the table {@code secret} or
 * the column {@code card}, and a {@code stranger} sees no table of the catalog {@code small}.
 */
@Tag("trino")
class TrinoAccessTest {
    private static final String TRINO = System.getenv("TOPPLE_TRINO_URL");
    private static Deployment topple;
    private static Operator ops;

    private final String instance = UUID.randomUUID().toString();
    private List<String> before;

    @BeforeAll
    static void start() throws SQLException {
        topple = Operator.withToken(new Deployment());
        ops = new Operator(topple.run(), Operator.ADMIN);
        sql("CREATE SCHEMA IF NOT EXISTS memory.big");
        for (int i = 0; i < 20; i++) {
            sql("CREATE TABLE IF NOT EXISTS memory.big.t" + i + " (id int)");
        }
    }

    @AfterAll
    static void stop() {
        topple.close();
    }

    @BeforeEach
    void fill() throws SQLException {
        sql(
                "CREATE SCHEMA small.shop",
                "CREATE SCHEMA small.hidden",
                "CREATE TABLE small.shop.orders (id int, card int, note int, day int)",
                "CREATE TABLE small.shop.items (id int)",
                "CREATE TABLE small.shop.secret (id int)",
                "CREATE TABLE small.hidden.pay (id int)");
        assertThat(backfill("topple").status()).isZero();
        before = names();
    }

    @AfterEach
    void empty() throws SQLException {
        Stream<String> tables = Stream.of("shop.orders", "shop.items", "shop.secret", "hidden.pay");
        sql(tables.map(table -> "DROP TABLE IF EXISTS small." + table).toArray(String[]::new));
        sql("DROP SCHEMA IF EXISTS small.shop", "DROP SCHEMA IF EXISTS small.hidden");
    }

    @Test
    void deletesNothingThatIsOnlyHidden() {
        Cli plain = backfill("reader");
        assertThat(plain.out()).as(plain.err()).contains("Spared 1");
        assertThat(backfill("reader", "--prune").out()).contains("0 pruned", "perhaps hidden");
        assertThat(backfill("stranger", "--prune", "--force").out()).contains("0 pruned");

        assertThat(before).contains("shop.orders.card", "shop.secret", "hidden.pay");
        assertThat(names()).isEqualTo(before);
    }

    @Test
    void prunesATableAndAColumnThatWereDroppedBesideHiddenOnes() throws SQLException {
        sql(
                "DROP TABLE small.shop.items",
                "DROP TABLE small.shop.orders",
                "CREATE TABLE small.shop.orders (id int, card int, day int)");

        Cli cli = backfill("reader", "--prune");

        assertThat(cli.status()).as(cli.err()).isZero();
        assertThat(cli.out()).contains("2 pruned");
        assertThat(gone()).containsExactlyInAnyOrder("shop.items", "shop.items.id", "shop.orders.note");
    }

    @Test
    void holdsBackASmallCatalogThatLosesMuchUntilItIsForced() throws SQLException {
        sql("DROP TABLE small.shop.items", "DROP TABLE small.hidden.pay", "DROP SCHEMA small.hidden");

        Cli held = backfill("topple", "--prune");
        assertThat(held.status()).isEqualTo(1);
        assertThat(held.err()).contains("the catalog small@" + instance + ": 2 of 4 tables");
        assertThat(gone()).isEmpty();

        assertThat(backfill("topple", "--prune", "--force").status()).isZero();
        assertThat(gone())
                .containsExactlyInAnyOrder("shop.items", "shop.items.id", "hidden", "hidden.pay", "hidden.pay.id");
    }

    @Test
    void takesACatalogThatListsNothingForNoEvidence() throws SQLException {
        empty();

        assertThat(backfill("topple", "--prune").err()).contains("Trino lists none of its 4 tables");
        assertThat(gone()).isEmpty();
    }

    @Test
    void holdsBackATableThatLosesMostOfItsColumns() throws SQLException {
        sql("DROP TABLE small.shop.orders", "CREATE TABLE small.shop.orders (id int)");

        assertThat(backfill("topple", "--prune").err()).contains("3 of 4 columns");
        assertThat(gone()).isEmpty();
    }

    /** With a password in the environment, as the documented example has, and a URL that is plain HTTP. */
    private Cli backfill(String user, String... more) {
        String words = "backfill trino --skew 0s --catalog small,memory --instance " + instance + " --user " + user
                + " --jdbc-url " + TRINO.replaceFirst("\\?.*", "");
        return Cli.run(
                "",
                Map.of(
                        "TOPPLE_URL",
                        ops.url(),
                        "TOPPLE_TOKEN",
                        ops.token(),
                        "TOPPLE_JDBC_PASSWORD",
                        "of-the-metastore"),
                Stream.concat(Stream.of(words.split(" ", -1)), Stream.of(more)).toList());
    }

    private List<String> gone() {
        List<String> now = names();
        return before.stream().filter(name -> !now.contains(name)).toList();
    }

    /** What is live in the catalog {@code small}. */
    private List<String> names() {
        return ops.all("/entities?limit=1000&prefix=small.").stream()
                .map(entity -> entity.get("name").asText())
                .filter(name -> name.endsWith(instance))
                .map(name -> name.substring("small.".length(), name.indexOf('@')))
                .sorted()
                .toList();
    }

    private static void sql(String... statements) throws SQLException {
        try (Connection connection = DriverManager.getConnection(TRINO);
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }
}
