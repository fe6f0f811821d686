package dev.topple.backfill.hive;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import dev.topple.backfill.hive.HiveTable.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table's columns as Hive reports them. For most formats Hive asks the SerDe, and {@code COLUMNS_V2} is only what was
 * once declared. A list that is sent deletes the columns that it lacks, so there is none unless the names are certain.
 *
 * @param commentsKnown false where the SerDe may put its own in place of the declared ones
 */
record ColumnList(List<Column> columns, boolean commentsKnown) {
    /** Null if the metastore cannot tell. */
    static @Nullable ColumnList of(HiveTable table) {
        HiveTable.Storage storage = table.storage();
        if (storage == null) {
            return null;
        }
        ColumnList list = of(table, storage);
        return list == null || list.columns().isEmpty() ? null : list;
    }

    private static @Nullable ColumnList of(HiveTable table, HiveTable.Storage storage) {
        List<Column> declared = storage.columns();
        String library = requireNonNullElse(storage.serde().library(), "");
        return switch (library.substring(library.lastIndexOf('.') + 1)) {
            // Views, and the formats whose schema Hive takes from the metastore.
            case "",
                    "LazySimpleSerDe",
                    "LazyBinarySerDe",
                    "OrcSerde",
                    "ParquetHiveSerDe",
                    "ColumnarSerDe",
                    "LazyBinaryColumnarSerDe",
                    "DynamicSerDe",
                    "MetadataTypedColumnsetSerDe" -> new ColumnList(declared, true);
            case "JsonSerDe", "RegexSerDe", "MultiDelimitSerDe", "HBaseSerDe" -> new ColumnList(declared, false);
            case "OpenCSVSerde" ->
                new ColumnList(Lists.transform(declared, column -> new Column(column.name(), "string", null)), false);
            case "AvroSerDe" -> avro(table, storage);
            default -> null;
        };
    }

    private static @Nullable ColumnList avro(HiveTable table, HiveTable.Storage storage) {
        String literal = avroProperty(table, storage, "avro.schema.literal");
        if (literal != null) {
            return new ColumnList(AvroSchema.columns(literal), true);
        }
        return avroProperty(table, storage, "avro.schema.url") == null
                ? new ColumnList(storage.columns(), false)
                : null;
    }

    private static @Nullable String avroProperty(HiveTable table, HiveTable.Storage storage, String key) {
        String value = table.parameters()
                .getOrDefault(key, storage.serde().parameters().get(key));
        return "none".equals(value) ? null : value;
    }
}
