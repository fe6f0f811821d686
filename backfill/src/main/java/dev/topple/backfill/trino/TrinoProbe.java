package dev.topple.backfill.trino;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.topple.backfill.JdbcSession;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Asks Trino for a schema, table or column by its name. Access control takes names out of a listing without an error,
 * but Trino looks a name up before it checks access: a query on a hidden name is denied, and only one on a name that is
 * gone fails with "not found". The queries are only validated, so they read no data.
 */
final class TrinoProbe {
    /** Trino's SCHEMA_NOT_FOUND, TABLE_NOT_FOUND and COLUMN_NOT_FOUND, with the place in a path of what each is about. */
    private static final ImmutableMap<Integer, Integer> MISSING_PART = ImmutableMap.of(45, 1, 46, 2, 47, 3);

    private static final ImmutableMap<String, Integer> PARTS =
            ImmutableMap.of(TrinoMessages.SCHEMA, 2, TrinoMessages.TABLE, 3, TrinoMessages.COLUMN, 4);

    /** A name with more dots than this has too many readings to try. */
    private static final int MAX_DOTS = 12;

    private final JdbcSession session;
    private final Set<String> catalogs;

    TrinoProbe(JdbcSession session, Set<String> catalogs) {
        this.session = session;
        this.catalogs = catalogs;
    }

    /**
     * Whether Trino says that it has no such thing. The parts of a name may hold dots, so the table {@code c.a.b.t} is
     * gone only if the schema {@code a} has no {@code b.t}, and the schema {@code a.b} has no {@code t}.
     *
     * @param name without the instance
     * @throws SQLException if Trino is out of reach
     */
    boolean isGone(String typeName, String name) throws SQLException {
        if (!PARTS.containsKey(typeName) || name.chars().filter(c -> c == '.').count() > MAX_DOTS) {
            return false;
        }
        List<List<String>> paths = paths(name, PARTS.getOrDefault(typeName, 0)).stream()
                .filter(path -> catalogs.contains(path.get(0)))
                .toList();
        for (List<String> path : paths) {
            if (!isGone(path)) {
                return false;
            }
        }
        return !paths.isEmpty();
    }

    private boolean isGone(List<String> path) throws SQLException {
        // A schema is asked for through a table in it. Whether that table exists makes no difference.
        String table =
                String.join(".", quote(path.get(0)), quote(path.get(1)), path.size() > 2 ? quote(path.get(2)) : "t");
        try {
            session.execute("EXPLAIN (TYPE VALIDATE) SELECT " + (path.size() > 3 ? quote(path.get(3)) : "1") + " FROM "
                    + table);
            return false;
        } catch (SQLException e) {
            CatalogReader.requireAnswer(e);
            // The same codes are given if a row filter or a column mask names something that is missing.
            Integer part = MISSING_PART.get(e.getErrorCode());
            String message = String.valueOf(e.getMessage()).toLowerCase(Locale.ROOT);
            return part != null
                    && part < path.size()
                    && Stream.of("'", "\"'")
                            .anyMatch(end -> message.contains(path.get(part).toLowerCase(Locale.ROOT) + end))
                    && !message.contains("invalid row filter")
                    && !message.contains("invalid column mask");
        }
    }

    /** Every way to cut a name at its dots into that many parts. */
    private static List<List<String>> paths(String name, int parts) {
        if (parts == 1) {
            return name.isEmpty() ? List.of() : List.of(List.of(name));
        }
        List<List<String>> paths = new ArrayList<>();
        for (int dot = name.indexOf('.', 1); dot > 0; dot = name.indexOf('.', dot + 1)) {
            for (List<String> rest : paths(name.substring(dot + 1), parts - 1)) {
                paths.add(ImmutableList.<String>builder()
                        .add(name.substring(0, dot))
                        .addAll(rest)
                        .build());
            }
        }
        return paths;
    }

    static String quote(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }
}
