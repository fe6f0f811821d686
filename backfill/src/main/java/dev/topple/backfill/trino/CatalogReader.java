package dev.topple.backfill.trino;

import dev.topple.backfill.Coverage;
import dev.topple.backfill.JdbcEndpoint;
import dev.topple.backfill.JdbcSession;
import dev.topple.backfill.QualifiedNames;
import dev.topple.backfill.trino.TrinoMessages.Column;
import dev.topple.model.hook.HookMessage;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Reads one catalog, as a rule with two queries a schema. It holds one schema's table names and one table's columns. */
final class CatalogReader {
    /** Trino's error codes below this say that it will not answer such a query; the others, that something is broken. */
    private static final int FIRST_FAULT_CODE = 0x1_0000;

    private final JdbcEndpoint endpoint;
    private final JdbcSession session;
    private final TrinoMessages messages;
    private final Coverage.Builder coverage;
    private final Consumer<HookMessage.Upsert> sink;
    private final QualifiedNames names;
    private final String catalog;

    CatalogReader(
            JdbcEndpoint endpoint,
            JdbcSession session,
            TrinoMessages messages,
            Coverage.Builder coverage,
            Consumer<HookMessage.Upsert> sink) {
        this.endpoint = endpoint;
        this.session = session;
        this.messages = messages;
        this.coverage = coverage;
        this.sink = sink;
        this.names = messages.names();
        this.catalog = messages.catalog();
    }

    void read(String connector) {
        coverage.saw(TrinoMessages.CATALOG, names.of(catalog));
        sink.accept(messages.catalog(connector));
        List<String> schemas;
        try {
            schemas = session.list(
                    "SELECT DISTINCT schema_name FROM " + view("schemata") + " ORDER BY 1",
                    List.of(),
                    row -> row.getString(1));
        } catch (SQLException e) {
            coverage.failed("Cannot read catalog '" + catalog + "': " + endpoint.describe(e));
            leaveUnread();
            return;
        }
        schemas.forEach(this::readSchema);
        coverage.complete(names.under(TrinoMessages.SCHEMA, catalog));
        coverage.complete(names.under(TrinoMessages.TABLE, catalog));
    }

    /** Names may hold dots, so the scope of catalog {@code a} would otherwise take in catalog {@code a.b}. */
    void leaveUnread() {
        coverage.unread(names.under(TrinoMessages.SCHEMA, catalog));
        coverage.unread(names.under(TrinoMessages.TABLE, catalog));
    }

    private void readSchema(String schema) {
        coverage.saw(TrinoMessages.SCHEMA, names.of(catalog, schema));
        if (schema.equals("information_schema")) {
            coverage.unread(names.under(TrinoMessages.TABLE, catalog, schema));
            return;
        }
        sink.accept(messages.schema(schema));
        Map<String, String> unsent = new TreeMap<>();
        try {
            session.forEach(
                    "SELECT table_name, table_type FROM " + view("tables") + " WHERE table_schema = ?",
                    List.of(schema),
                    row -> unsent.put(row.getString(1), row.getString(2)));
            unsent.keySet().forEach(table -> coverage.saw(TrinoMessages.TABLE, names.of(catalog, schema, table)));
            sendTablesWithColumns(schema, unsent);
        } catch (SQLException e) {
            coverage.failed("Cannot read schema '" + catalog + "." + schema + "': " + endpoint.describe(e));
            coverage.unread(names.under(TrinoMessages.TABLE, catalog, schema));
        }
        unsent.forEach((table, type) -> {
            coverage.omitted("column lists that Trino does not give");
            sink.accept(messages.table(schema, table, type, List.of()));
        });
    }

    /** One table that Trino cannot describe may fail the query for its whole schema. Then each is asked for alone. */
    private void sendTablesWithColumns(String schema, Map<String, String> unsent) throws SQLException {
        try {
            sendTables(schema, "table_schema = ?", List.of(schema), unsent);
        } catch (SQLException ofSchema) {
            requireAnswer(ofSchema);
            for (String table : List.copyOf(unsent.keySet())) {
                try {
                    sendTables(schema, "table_schema = ? AND table_name = ?", List.of(schema, table), unsent);
                } catch (SQLException e) {
                    requireAnswer(e);
                    if (e.getErrorCode() >= FIRST_FAULT_CODE) {
                        coverage.failed("Cannot read the columns of '" + String.join(".", catalog, schema, table)
                                + "': " + endpoint.describe(e));
                    }
                }
            }
        }
    }

    /** An error without a code did not come from Trino, which is then out of reach. */
    static void requireAnswer(SQLException error) throws SQLException {
        if (error.getErrorCode() == 0) {
            throw error;
        }
    }

    /** A table is sent only once its last column has come, so an error on the way cannot shorten a list. */
    private void sendTables(String schema, String condition, List<String> values, Map<String, String> unsent)
            throws SQLException {
        List<Column> columns = new ArrayList<>();
        Runnable send = () -> {
            String table = columns.get(0).table();
            String type = unsent.remove(table);
            if (type != null) {
                sink.accept(messages.table(schema, table, type, columns));
            }
            columns.clear();
        };
        session.forEach(
                "SELECT table_name, column_name, ordinal_position, data_type, column_default, is_nullable FROM "
                        + view("columns") + " WHERE " + condition + " ORDER BY table_name, ordinal_position",
                values,
                row -> {
                    Column column = new Column(
                            row.getString(1),
                            row.getString(2),
                            row.getLong(3),
                            row.getString(4),
                            row.getString(5),
                            "YES".equals(row.getString(6)));
                    if (!columns.isEmpty() && !columns.get(0).table().equals(column.table())) {
                        send.run();
                    }
                    columns.add(column);
                });
        if (!columns.isEmpty()) {
            send.run();
        }
    }

    private String view(String name) {
        return TrinoProbe.quote(catalog) + ".information_schema." + name;
    }
}
