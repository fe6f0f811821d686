package dev.topple.backfill;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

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

    private final Connection connection;

    public JdbcSession(JdbcEndpoint endpoint) throws SQLException {
        connection = endpoint.connect();
        connection.setNetworkTimeout(
                Runnable::run, (int) QUERY_TIMEOUT.plusMinutes(1).toMillis());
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
            statement.setQueryTimeout((int) QUERY_TIMEOUT.toSeconds());
            for (int i = 0; i < parameters.size(); i++) {
                statement.setObject(i + 1, parameters.get(i));
            }
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    handler.accept(rows);
                }
            }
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
