package dev.topple.backfill.hive;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.math.LongMath;
import dev.topple.backfill.JdbcSession;
import dev.topple.backfill.JdbcSession.RowReader;
import dev.topple.backfill.hive.HiveTable.Column;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The queries on a metastore's tables, over one connection. Run each method within one snapshot. */
final class Metastore {
    private static final String STORAGE = " JOIN \"SDS\" s ON s.\"SD_ID\" = t.\"SD_ID\"";
    private static final String TABLES = """
            SELECT t."TBL_ID", t."DB_ID", t."TBL_NAME", t."OWNER", t."TBL_TYPE", t."CREATE_TIME", t."LAST_ACCESS_TIME",
                t."RETENTION", t."VIEW_ORIGINAL_TEXT", t."VIEW_EXPANDED_TEXT", s."SD_ID", s."LOCATION", s."INPUT_FORMAT",
                s."OUTPUT_FORMAT", s."IS_COMPRESSED", s."IS_STOREDASSUBDIRECTORIES", s."NUM_BUCKETS", d."NAME", d."SLIB"
            FROM "TBLS" t
            LEFT JOIN "SDS" s ON s."SD_ID" = t."SD_ID"
            LEFT JOIN "SERDES" d ON d."SERDE_ID" = s."SERDE_ID"
            """;

    private record Parameter(String key, @Nullable String value) {
        static Parameter read(ResultSet row) throws SQLException {
            return new Parameter(row.getString("PARAM_KEY"), row.getString("PARAM_VALUE"));
        }
    }

    private final JdbcSession session;

    Metastore(JdbcSession session) {
        this.session = session;
    }

    /** Those of every catalog, by name. */
    List<HiveDatabase> databases() throws SQLException {
        ListMultimap<Long, Parameter> parameters =
                grouped("SELECT \"DB_ID\", \"PARAM_KEY\", \"PARAM_VALUE\" FROM \"DATABASE_PARAMS\"", Parameter::read);
        List<HiveDatabase> databases = session.list(
                "SELECT * FROM \"DBS\"",
                List.of(),
                row -> new HiveDatabase(
                        row.getLong("DB_ID"),
                        row.getString("NAME").toLowerCase(Locale.ROOT),
                        optional(row, "CTLG_NAME"),
                        optional(row, "TYPE"),
                        row.getString("DESC"),
                        row.getString("DB_LOCATION_URI"),
                        row.getString("OWNER_NAME"),
                        row.getString("OWNER_TYPE"),
                        byKey(parameters.get(row.getLong("DB_ID")))));
        databases.sort(Comparator.comparing(HiveDatabase::name).thenComparing(HiveDatabase::id));
        return databases;
    }

    /** Null if this release of Hive has no such column. */
    private static @Nullable String optional(ResultSet row, String column) throws SQLException {
        for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
            if (row.getMetaData().getColumnLabel(i).equals(column)) {
                return row.getString(i);
            }
        }
        return null;
    }

    /** A condition on {@code TBLS t}: that its database is one of these. */
    static String within(Collection<HiveDatabase> databases) {
        return databases.stream().map(db -> Long.toString(db.id())).collect(joining(", ", "t.\"DB_ID\" IN (", ")"));
    }

    /** Each range starts at an id that exists, so a gap costs nothing and the plan takes one query for each range. */
    List<Page> ranges(String filter, int size) throws SQLException {
        String from = " FROM \"TBLS\" t WHERE " + filter;
        List<Page> ranges = new ArrayList<>();
        List<Page.IdRange> span = session.list(
                "SELECT MIN(t.\"TBL_ID\"), MAX(t.\"TBL_ID\")" + from + " HAVING COUNT(*) > 0",
                List.of(),
                row -> new Page.IdRange(row.getLong(1), row.getLong(2)));
        if (span.isEmpty()) {
            return ranges;
        }
        long max = span.get(0).last();
        for (long first = span.get(0).first(); ; ) {
            long last = Math.min(max, LongMath.saturatedAdd(first, size - 1));
            ranges.add(new Page.IdRange(first, last));
            if (last == max) {
                return ranges;
            }
            first = number("SELECT COALESCE(MIN(t.\"TBL_ID\"), " + max + ")" + from + " AND t.\"TBL_ID\" > " + last);
        }
    }

    List<Page> rowPages(String filter, int size) throws SQLException {
        long count = number("SELECT COUNT(*) FROM \"TBLS\" t WHERE " + filter);
        return LongStream.iterate(0, offset -> offset < count, offset -> offset + size)
                .<Page>mapToObj(offset -> new Page.Rows(offset, size))
                .toList();
    }

    /** Eight queries, however many tables the page has, and one more to find the ids of a page of rows. */
    List<HiveTable> tables(String filter, Page page) throws SQLException {
        if (page instanceof Page.IdRange range) {
            return tables(" WHERE " + filter + " AND t.\"TBL_ID\" BETWEEN " + range.first() + " AND " + range.last());
        }
        Page.Rows rows = (Page.Rows) page;
        List<Long> ids = session.list(
                "SELECT t.\"TBL_ID\" FROM \"TBLS\" t WHERE " + filter + " ORDER BY t.\"TBL_ID\" LIMIT ? OFFSET ?",
                List.of(rows.limit(), rows.offset()),
                row -> row.getLong(1));
        return ids.isEmpty() ? List.of() : tables(filter, new Page.IdRange(ids.get(0), ids.get(ids.size() - 1)));
    }

    private List<HiveTable> tables(String where) throws SQLException {
        var parameters = parameters("TABLE_PARAMS", "TBL_ID", where);
        var storageParameters = parameters("SD_PARAMS", "SD_ID", where);
        var serdeParameters = parameters("SERDE_PARAMS", "SERDE_ID", where);
        var columns = ordered("COLUMNS_V2", "CD_ID", where, column("COLUMN_NAME", "TYPE_NAME", "COMMENT"));
        var partitionKeys =
                ordered("PARTITION_KEYS", "TBL_ID", where, column("PKEY_NAME", "PKEY_TYPE", "PKEY_COMMENT"));
        var bucketColumns = ordered("BUCKETING_COLS", "SD_ID", where, row -> row.getString("BUCKET_COL_NAME"));
        var sortKeys = ordered(
                "SORT_COLS",
                "SD_ID",
                where,
                row -> new HiveTable.SortKey(row.getString("COLUMN_NAME"), row.getLong("ORDER")));
        return session.list(TABLES + where + " ORDER BY t.\"TBL_ID\"", List.of(), row -> {
            long id = row.getLong("TBL_ID");
            HiveTable.Storage storage = row.getObject("SD_ID") == null
                    ? null
                    : new HiveTable.Storage(
                            row.getString("LOCATION"),
                            row.getString("INPUT_FORMAT"),
                            row.getString("OUTPUT_FORMAT"),
                            row.getBoolean("IS_COMPRESSED"),
                            row.getBoolean("IS_STOREDASSUBDIRECTORIES"),
                            row.getLong("NUM_BUCKETS"),
                            new HiveTable.SerDe(
                                    row.getString("NAME"), row.getString("SLIB"), byKey(serdeParameters.get(id))),
                            byKey(storageParameters.get(id)),
                            columns.get(id),
                            bucketColumns.get(id),
                            sortKeys.get(id));
            return new HiveTable(
                    id,
                    row.getLong("DB_ID"),
                    row.getString("TBL_NAME").toLowerCase(Locale.ROOT),
                    row.getString("OWNER"),
                    row.getString("TBL_TYPE"),
                    row.getLong("CREATE_TIME"),
                    row.getLong("LAST_ACCESS_TIME"),
                    row.getLong("RETENTION"),
                    row.getString("VIEW_ORIGINAL_TEXT"),
                    row.getString("VIEW_EXPANDED_TEXT"),
                    byKey(parameters.get(id)),
                    partitionKeys.get(id),
                    storage);
        });
    }

    private static RowReader<Column> column(String name, String type, String comment) {
        return row -> new Column(row.getString(name), row.getString(type), row.getString(comment));
    }

    private ListMultimap<Long, Parameter> parameters(String table, String key, String where) throws SQLException {
        return grouped(details(table, key) + where, Parameter::read);
    }

    private <T> ListMultimap<Long, T> ordered(String table, String key, String where, RowReader<T> reader)
            throws SQLException {
        return grouped(details(table, key) + where + " ORDER BY x.\"INTEGER_IDX\"", reader);
    }

    /** Reaches rows from their table, because partitions have rows of their own, outdated columns among them. */
    private static String details(String table, String key) {
        boolean direct = key.equals("TBL_ID");
        return "SELECT t.\"TBL_ID\", x.* FROM \"TBLS\" t%s JOIN \"%s\" x ON x.\"%s\" = %s.\"%s\""
                .formatted(direct ? "" : STORAGE, table, key, direct ? "t" : "s", key);
    }

    /** By the id in the first column. */
    private <T> ListMultimap<Long, T> grouped(String sql, RowReader<T> reader) throws SQLException {
        ListMultimap<Long, T> groups = ArrayListMultimap.create();
        session.forEach(sql, List.of(), row -> groups.put(row.getLong(1), reader.read(row)));
        return groups;
    }

    private long number(String sql) throws SQLException {
        return session.list(sql, List.of(), row -> row.getLong(1)).get(0);
    }

    private static Map<String, @Nullable String> byKey(List<Parameter> parameters) {
        Map<String, @Nullable String> map = new TreeMap<>();
        parameters.forEach(parameter -> map.put(parameter.key(), parameter.value()));
        return map;
    }
}
