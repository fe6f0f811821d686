package dev.topple.backfill.hive;

import com.google.common.collect.ImmutableMap;
import dev.topple.backfill.Coverage;
import dev.topple.backfill.DraftBuilder;
import dev.topple.backfill.QualifiedNames;
import dev.topple.backfill.hive.HiveTable.Column;
import dev.topple.model.hook.HookMessage;
import dev.topple.model.hook.Reference;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Says of a database or table what Atlas's Hive hook says, less what only the hook knows: aliases, DDL and lineage. */
final class HiveMessages {
    static final String DATABASE = "hive_db";
    static final String TABLE = "hive_table";

    private final QualifiedNames names;
    private final Coverage.Builder coverage;

    HiveMessages(QualifiedNames names, Coverage.Builder coverage) {
        this.names = names;
        this.coverage = coverage;
    }

    HookMessage.Upsert database(HiveDatabase database) {
        return seen(DATABASE, names.of(database.name()))
                .set("name", database.name())
                .set("clusterName", names.namespace())
                .setIfKnown("description", database.description())
                .set("owner", database.owner())
                .setIfKnown("ownerType", database.ownerType())
                .set("location", database.location())
                .set("parameters", database.parameters())
                .message();
    }

    HookMessage.Upsert table(String database, HiveTable table) {
        String name = names.of(database, table.name());
        DraftBuilder draft = seen(TABLE, name)
                .set("name", table.name())
                .set("owner", table.owner())
                .set("createTime", 1000 * table.createTime())
                .set(
                        "lastAccessTime",
                        1000 * (table.lastAccessTime() > 0 ? table.lastAccessTime() : table.createTime()))
                .set("retention", table.retention())
                .set("parameters", table.parameters())
                .set("comment", table.parameters().get("comment"))
                .set("tableType", table.type())
                .set("temporary", false)
                .setIfKnown("viewOriginalText", table.viewOriginalText())
                .setIfKnown("viewExpandedText", table.viewExpandedText())
                .link("db", names.reference(DATABASE, database).through("hive_table_db"));
        HiveTable.Storage storage = table.storage();
        if (storage != null) {
            draft.link(
                    "sd",
                    draft.own(
                            "hive_table_storagedesc",
                            "hive_storagedesc",
                            name + "_storage",
                            sd -> describe(sd, storage)));
        }
        ColumnList partitionKeys = new ColumnList(table.partitionKeys(), true);
        draft.link("partitionKeys", own(draft, "hive_table_partitionkeys", database, table, partitionKeys));
        ColumnList columns = ColumnList.of(table);
        if (columns == null) {
            coverage.omitted("column lists that only the table's SerDe knows");
        } else {
            draft.link("columns", own(draft, "hive_table_columns", database, table, columns));
        }
        return draft.message();
    }

    private DraftBuilder seen(String typeName, String qualifiedName) {
        coverage.saw(typeName, qualifiedName);
        return new DraftBuilder(typeName, qualifiedName);
    }

    private List<Reference> own(
            DraftBuilder owner, String relationship, String database, HiveTable table, ColumnList list) {
        List<Reference> references = new ArrayList<>();
        for (Column column : list.columns()) {
            long position = references.size();
            String name = names.of(database, table.name(), column.name().toLowerCase(Locale.ROOT));
            references.add(owner.own(relationship, "hive_column", name, draft -> {
                draft.set("name", column.name())
                        .set("owner", table.owner())
                        .set("type", column.type())
                        .set("position", position);
                if (list.commentsKnown()) {
                    draft.set("comment", column.comment());
                }
            }));
        }
        return references;
    }

    private static void describe(DraftBuilder draft, HiveTable.Storage storage) {
        Map<String, @Nullable Object> serde = new LinkedHashMap<>();
        serde.put("name", storage.serde().name());
        serde.put("serializationLib", storage.serde().library());
        serde.put("parameters", storage.serde().parameters());
        List<Map<String, Object>> sortKeys = storage.sortKeys().stream()
                .map(key -> struct("hive_order", ImmutableMap.of("col", key.column(), "order", key.order())))
                .toList();
        draft.set("location", storage.location())
                .set("inputFormat", storage.inputFormat())
                .set("outputFormat", storage.outputFormat())
                .set("compressed", storage.compressed())
                .set("numBuckets", storage.buckets())
                .set("storedAsSubDirectories", storage.subdirectories())
                .set("parameters", storage.parameters())
                .set("serdeInfo", struct("hive_serde", serde))
                .setIfKnown(
                        "bucketCols", storage.bucketColumns().isEmpty() ? null : List.copyOf(storage.bucketColumns()))
                .setIfKnown("sortCols", sortKeys.isEmpty() ? null : sortKeys);
    }

    private static Map<String, Object> struct(String typeName, Map<String, ?> attributes) {
        return ImmutableMap.of("typeName", typeName, "attributes", attributes);
    }
}
