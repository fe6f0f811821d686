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
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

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
            Map<String, String> connectors = new TreeMap<>();
            session.forEach(
                    "SELECT catalog_name, connector_name FROM system.metadata.catalogs",
                    List.of(),
                    row -> connectors.put(row.getString(1), row.getString(2)));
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
            throw new BackfillException("Cannot read Trino at " + endpoint + ": " + endpoint.describe(e));
        }
        return coverage.build();
    }
}
