package dev.topple.backfill.trino;

import dev.topple.backfill.DraftBuilder;
import dev.topple.backfill.QualifiedNames;
import dev.topple.model.hook.Draft;
import dev.topple.model.hook.HookMessage;
import dev.topple.model.hook.Reference;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Says of one catalog's contents what Atlas's Trino extractor says.
 *
 * @param hive the namespace of the catalog's Hive sources, or null to link none
 */
record TrinoMessages(
        QualifiedNames names, String catalog, @Nullable QualifiedNames hive) {
    static final String CATALOG = "trino_catalog";
    static final String SCHEMA = "trino_schema";
    static final String TABLE = "trino_table";
    static final String COLUMN = "trino_column";

    record Column(
            String table,
            String name,
            long position,
            String type,
            @Nullable String defaultValue,
            boolean nullable) {}

    HookMessage.Upsert catalog(String connector) {
        return new DraftBuilder(CATALOG, names.of(catalog))
                .set("name", catalog)
                .set("connectorType", connector)
                .link("instance", Reference.byName("trino_instance", names.namespace()))
                .message();
    }

    HookMessage.Upsert schema(String schema) {
        DraftBuilder draft = new DraftBuilder(SCHEMA, names.of(catalog, schema))
                .set("name", schema)
                .link("catalog", names.reference(CATALOG, catalog));
        linkToHive(draft, "hive_db", schema);
        return draft.message();
    }

    /** With no columns the list is left out, so that the table keeps those that it has. */
    HookMessage.Upsert table(String schema, String table, String type, List<Column> columns) {
        DraftBuilder draft = new DraftBuilder(TABLE, names.of(catalog, schema, table))
                .set("name", table)
                .set("table_type", type)
                .link("trinoschema", names.reference(SCHEMA, catalog, schema));
        linkToHive(draft, "hive_table", schema, table);
        List<Reference> owned = new ArrayList<>();
        for (Column column : columns) {
            String name = names.of(catalog, schema, table, column.name());
            owned.add(draft.own("trino_table_columns", COLUMN, name, child -> {
                child.set("name", column.name())
                        .set("data_type", column.type())
                        .set("ordinal_position", column.position())
                        .set("column_default", column.defaultValue())
                        .set("is_nullable", column.nullable());
                linkToHive(child, "hive_column", schema, table, column.name());
            }));
        }
        if (!owned.isEmpty()) {
            draft.link("columns", owned);
        }
        return draft.message();
    }

    /**
     * A table's list of columns deletes those that it lacks, and access control may only have hidden them. Here the columns
     * stand beside the table and name it themselves, which adds them and deletes none.
     */
    static HookMessage.Upsert withoutColumnList(HookMessage.Upsert message) {
        List<Draft> entities = new ArrayList<>();
        for (Draft draft : message.entities()) {
            Map<String, @Nullable Object> relationships = new LinkedHashMap<>(draft.relationships());
            relationships.remove("columns");
            entities.add(Draft.of(draft.typeName(), draft.guid(), draft.attributes(), relationships));
        }
        entities.addAll(message.referred().values());
        return new HookMessage.Upsert(entities, Map.of());
    }

    /** The end is named for the Hive type. */
    private void linkToHive(DraftBuilder draft, String hiveType, String... path) {
        if (hive != null) {
            draft.link(hiveType, hive.reference(hiveType, path));
        }
    }
}
