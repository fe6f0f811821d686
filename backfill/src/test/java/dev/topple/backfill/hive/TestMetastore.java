package dev.topple.backfill.hive;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import com.google.errorprone.annotations.FormatMethod;
import dev.topple.backfill.JdbcEndpoint;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.EnumMap;
import java.util.Map;
import java.util.UUID;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.JdbcDatabaseContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.mariadb.MariaDBContainer;
import org.testcontainers.postgresql.PostgreSQLContainer;

/** A new database on a real server, dropped on close. */
final class TestMetastore implements AutoCloseable {
    enum Server {
        POSTGRES,
        MARIADB,
        MYSQL;

        private static final Map<Server, String> URLS = new EnumMap<>(Server.class);

        String url() {
            return URLS.computeIfAbsent(this, server -> {
                String given = System.getenv("TOPPLE_" + name() + "_URL");
                return given != null ? given : startContainer();
            });
        }

        private String startContainer() {
            if (this == MYSQL) {
                // The module of Testcontainers for MySQL needs MySQL's own driver.
                GenericContainer<?> mysql = new GenericContainer<>("mysql:8.4");
                mysql.withEnv("MYSQL_ROOT_PASSWORD", "test")
                        .withExposedPorts(3306)
                        .waitingFor(Wait.forLogMessage(".*ready for connections.*port: 3306 .*", 1))
                        .start();
                return "jdbc:mariadb://" + mysql.getHost() + ":" + mysql.getMappedPort(3306)
                        + "/mysql?user=root&password=test&sslMode=trust";
            }
            JdbcDatabaseContainer<?> container = this == POSTGRES
                    ? new PostgreSQLContainer("postgres:15")
                    : new MariaDBContainer("mariadb:10.11").withUsername("root");
            container.withUrlParam("user", container.getUsername()).withUrlParam("password", container.getPassword());
            container.start();
            return container.getJdbcUrl();
        }
    }

    private final Server server;
    private final String name = "topple_" + UUID.randomUUID().toString().replace("-", "");
    final Connection connection;

    TestMetastore(Server server) throws SQLException {
        this.server = server;
        onServer("CREATE DATABASE " + name);
        connection = DriverManager.getConnection(url());
        if (server != Server.POSTGRES) {
            execute("SET sql_mode = 'ANSI_QUOTES'");
        }
    }

    String url() {
        return server.url().replaceFirst("(//[^/]+/)[^?]*", "$1" + name);
    }

    HiveMetastoreSource source(HiveSettings settings) {
        return new HiveMetastoreSource(new JdbcEndpoint(url(), null, null), settings);
    }

    void createSchema() throws IOException {
        Splitter.on(';')
                .trimResults()
                .omitEmptyStrings()
                .split(Resources.toString(Resources.getResource(TestMetastore.class, "schema.sql"), UTF_8))
                .forEach(this::execute);
    }

    void database(long id, String database) {
        sql("INSERT INTO DBS (DB_ID, NAME, OWNER_NAME, OWNER_TYPE) VALUES (%d, '%s', 'etl', 'USER')", id, database);
    }

    /** Its storage, column set and SerDe have the table's id plus 1000, 2000 and 3000. */
    void table(long id, long database, String table, String... columns) {
        sql(
                "INSERT INTO TBLS (TBL_ID, DB_ID, SD_ID, TBL_NAME, OWNER, CREATE_TIME) VALUES (%d, %d, %d, '%s', 'etl', 1700000000)",
                id, database, id + 1000, table);
        sql("INSERT INTO SDS (SD_ID, CD_ID, SERDE_ID) VALUES (%d, %d, %d)", id + 1000, id + 2000, id + 3000);
        sql("INSERT INTO SERDES VALUES (%d, NULL, 'org.apache.hadoop.hive.ql.io.orc.OrcSerde')", id + 3000);
        for (int i = columns.length - 1; i >= 0; i--) {
            sql("INSERT INTO COLUMNS_V2 VALUES (%d, '%s', 'int', NULL, %d)", id + 2000, columns[i], i);
        }
    }

    /** Quotes the upper-case names. */
    @FormatMethod
    void sql(String format, Object... values) {
        execute(format.replaceAll(
                        "(?<!')\\b(?!(INSERT|INTO|VALUES|NULL|UPDATE|SET|WHERE|DELETE|FROM|DROP|ALTER|TABLE|COLUMN|USER)\\b)[A-Z][A-Z_2]+\\b",
                        "\"$0\"")
                .formatted(values));
    }

    void execute(String sql) {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private void onServer(String sql) throws SQLException {
        try (Connection admin = DriverManager.getConnection(server.url());
                Statement statement = admin.createStatement()) {
            statement.execute(sql);
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
        onServer("DROP DATABASE " + name);
    }
}
