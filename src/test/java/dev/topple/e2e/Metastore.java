package dev.topple.e2e;

import com.google.common.base.Suppliers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.testcontainers.postgresql.PostgreSQLContainer;

/** A new PostgreSQL database, at {@code TOPPLE_POSTGRES_URL} or in a container, dropped on close. */
final class Metastore implements AutoCloseable {
    private static final Supplier<String> SERVER = Suppliers.memoize(
            () -> Optional.ofNullable(System.getenv("TOPPLE_POSTGRES_URL")).orElseGet(Metastore::startContainer));

    private final String name = "topple_" + UUID.randomUUID().toString().replace("-", "");
    final String url = SERVER.get().replaceFirst("(//[^/]+/)[^?]*", "$1" + name);

    Metastore(Path script) throws SQLException, IOException {
        execute(SERVER.get(), "CREATE DATABASE " + name);
        execute(Files.readString(script));
    }

    private static String startContainer() {
        PostgreSQLContainer container = new PostgreSQLContainer("postgres:15");
        container.start();
        return container.getJdbcUrl() + "&user=" + container.getUsername() + "&password=" + container.getPassword();
    }

    /** The words of a backfill from it. */
    String[] backfill(String... more) {
        return backfillOf("primary", more);
    }

    String[] backfillOf(String namespace, String... more) {
        return Stream.concat(
                        Stream.of("backfill", "hive", "--jdbc-url", url, "--namespace", namespace), Stream.of(more))
                .toArray(String[]::new);
    }

    void execute(String sql) throws SQLException {
        execute(url, sql);
    }

    private static void execute(String database, String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(database);
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    @Override
    public void close() throws SQLException {
        execute(SERVER.get(), "DROP DATABASE " + name + " WITH (FORCE)");
    }
}
