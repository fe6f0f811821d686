package dev.topple.backfill;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One connection, whose queries quote identifiers as standard SQL does and end within a time limit. */
public final class JdbcSession implements AutoCloseable {
    private static final Duration QUERY_TIMEOUT = Duration.ofMinutes(10);

    /** Reads the current row. */
    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    /** Acts on the current row. */
    public interface RowHandler {
        void accept(ResultSet row) throws SQLException;
    }

    private interface Query {
        void run() throws SQLException;
    }

    private final Connection connection;
    private final Duration timeout;

    public JdbcSession(JdbcEndpoint endpoint) throws SQLException {
        this(endpoint, QUERY_TIMEOUT);
    }

    public JdbcSession(JdbcEndpoint endpoint, Duration timeout) throws SQLException {
        this.timeout = timeout;
        connection = endpoint.connect();
        connection.setNetworkTimeout(Runnable::run, (int) timeout.plusMinutes(1).toMillis());
    }

    /** The queries that follow all see one moment, and the server refuses writes. */
    public void beginSnapshot() throws SQLException {
        connection.setAutoCommit(false);
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
        }
    }

    /** An open transaction would hold back the owner's clean-up and schema changes. */
    public void endSnapshot() throws SQLException {
        connection.rollback();
    }

    public void forEach(String sql, List<?> parameters, RowHandler handler) throws SQLException {
        String quote = connection.getMetaData().getIdentifierQuoteString();
        try (PreparedStatement statement = connection.prepareStatement(sql.replace("\"", quote))) {
            for (int i = 0; i < parameters.size(); i++) {
                statement.setObject(i + 1, parameters.get(i));
            }
            inTime(statement, () -> {
                try (ResultSet rows = statement.executeQuery()) {
                    while (rows.next()) {
                        handler.accept(rows);
                    }
                }
            });
        }
    }

    /** Runs a query to its end, only to learn whether it fails. */
    public void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            inTime(statement, () -> {
                try (ResultSet rows = statement.executeQuery(sql)) {
                    while (rows.next()) {
                        // An error may come after any row.
                    }
                }
            });
        }
    }

    /**
     * Cancels a query that takes too long. {@link Statement#setQueryTimeout} would not do: Trino's driver turns it into
     * a session property, which access control may forbid a reader to set.
     */
    private void inTime(Statement statement, Query query) throws SQLException {
        CompletableFuture<Boolean> punctual =
                new CompletableFuture<Boolean>().completeOnTimeout(false, timeout.toMillis(), MILLISECONDS);
        var unused = punctual.thenAccept(ended -> {
            if (!ended) {
                cancel(statement);
            }
        });
        try {
            query.run();
        } catch (SQLException e) {
            if (!punctual.isDone()) {
                throw e;
            }
        } finally {
            punctual.complete(true);
        }
        // A cancelled query may end without an error, as if it had no more rows.
        if (!punctual.join()) {
            throw new SQLTimeoutException("the query took longer than " + timeout.toSeconds() + " seconds.");
        }
    }

    private static void cancel(Statement statement) {
        try {
            statement.cancel();
        } catch (SQLException ignored) {
            // The query has ended, or the connection's own time limit will end it.
        }
    }

    public <T> List<T> list(String sql, List<?> parameters, RowReader<T> reader) throws SQLException {
        List<T> values = new ArrayList<>();
        forEach(sql, parameters, row -> values.add(reader.read(row)));
        return values;
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
