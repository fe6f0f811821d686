package dev.topple.backfill.trino;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.topple.backfill.BackfillException;
import dev.topple.backfill.BackfillSource;
import dev.topple.backfill.Coverage;
import dev.topple.backfill.DraftBuilder;
import dev.topple.backfill.JdbcEndpoint;
import dev.topple.backfill.JdbcSession;
import dev.topple.backfill.QualifiedNames;
import dev.topple.model.hook.HookMessage;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Reads a Trino cluster's catalogs, schemas, tables and columns. A catalog or schema that cannot be listed fails only
 * itself, and is not covered. Catalogs themselves are never covered, since one that did not load is simply not listed.
 */
public final class TrinoSource implements BackfillSource {
    private final JdbcEndpoint endpoint;
    private final TrinoSettings settings;
    private final QualifiedNames names;
    private final Map<String, QualifiedNames> hiveNames;

    public TrinoSource(JdbcEndpoint endpoint, TrinoSettings settings) {
        this.endpoint = endpoint;
        this.settings = settings;
        this.names = new QualifiedNames(settings.instance());
        this.hiveNames = ImmutableMap.copyOf(Maps.transformValues(settings.links(), QualifiedNames::new));
    }

    @Override
    public Coverage read(Consumer<HookMessage.Upsert> sink) {
        Coverage.Builder coverage = new Coverage.Builder();
        try (JdbcSession session = new JdbcSession(endpoint)) {
            Map<String, String> connectors = connectors(session);
            for (String catalog : Sets.union(settings.catalogs(), hiveNames.keySet())) {
                if (!connectors.containsKey(catalog)) {
                    coverage.failed(
                            "Cannot read catalog '" + catalog + "': Trino lists only " + connectors.keySet() + ".");
                }
            }
            sink.accept(new DraftBuilder("trino_instance", settings.instance())
                    .set("name", settings.instance())
                    .message());
            connectors.forEach((catalog, connector) -> {
                CatalogReader reader = new CatalogReader(
                        endpoint, session, new TrinoMessages(names, catalog, hiveNames.get(catalog)), coverage, sink);
                if (settings.catalogs().isEmpty()
                        ? !catalog.equals("system")
                        : settings.catalogs().contains(catalog)) {
                    reader.read(connector);
                } else {
                    reader.leaveUnread();
                }
            });
        } catch (SQLException e) {
            throw unreadable(e);
        }
        return coverage.build();
    }

    @Override
    public <T> List<T> confirmGone(List<T> unlisted, Function<T, String> typeName, Function<T, String> qualifiedName) {
        if (unlisted.isEmpty()) {
            return unlisted;
        }
        String suffix = names.of();
        List<T> gone = new ArrayList<>();
        try (JdbcSession session = new JdbcSession(endpoint)) {
            TrinoProbe probe = new TrinoProbe(session, connectors(session).keySet());
            for (T entity : unlisted) {
                String name = qualifiedName.apply(entity);
                if (name.endsWith(suffix)
                        && probe.isGone(typeName.apply(entity), name.substring(0, name.length() - suffix.length()))) {
                    gone.add(entity);
                }
            }
        } catch (SQLException e) {
            throw unreadable(e);
        }
        return gone;
    }

    /** By the name of each catalog. */
    private static Map<String, String> connectors(JdbcSession session) throws SQLException {
        Map<String, String> connectors = new TreeMap<>();
        session.forEach(
                "SELECT catalog_name, connector_name FROM system.metadata.catalogs",
                List.of(),
                row -> connectors.put(row.getString(1), row.getString(2)));
        return connectors;
    }

    private BackfillException unreadable(SQLException error) {
        return new BackfillException("Cannot read Trino at " + endpoint + ": " + endpoint.describe(error));
    }

    @Override
    public HookMessage.Upsert forFile(HookMessage.Upsert message) {
        return TrinoMessages.withoutColumnList(message);
    }
}
