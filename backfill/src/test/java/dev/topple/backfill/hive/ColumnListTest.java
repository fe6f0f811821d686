package dev.topple.backfill.hive;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import dev.topple.backfill.hive.HiveTable.Column;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnListTest {
    private static final ImmutableList<Column> DECLARED = ImmutableList.of(new Column("id", "int", "declared"));

    private static ColumnList columns(String serde, List<Column> declared, Map<String, String> parameters) {
        var storage = new HiveTable.Storage(
                null,
                null,
                null,
                false,
                false,
                -1,
                new HiveTable.SerDe(null, "org.example." + serde, Map.of()),
                Map.of(),
                declared,
                List.of(),
                List.of());
        return ColumnList.of(new HiveTable(1, 1, "t", null, null, 0, 0, 0, null, null, parameters, List.of(), storage));
    }

    private static ColumnList avro(String fields) {
        String schema = "{'type': 'record', 'name': 't', 'fields': [" + fields + "]}";
        return columns("AvroSerDe", DECLARED, Map.of("avro.schema.literal", schema.replace('\'', '"')));
    }

    @Test
    void takesAvroColumnsFromTheSchemaAndNotFromStaleRows() {
        assertThat(avro("""
                {'name': 'Id', 'type': 'long', 'doc': 'widened'},
                {'name': 'home', 'type': {'type': 'record', 'name': 'place', 'fields': [{'name': 'zip', 'type': 'int'}]}},
                {'name': 'others', 'type': ['null', {'type': 'array', 'items': 'place'}]},
                {'name': 'price', 'type': {'type': 'bytes', 'logicalType': 'decimal', 'precision': 9, 'scale': 2}}
                """).columns())
                .containsExactly(
                        new Column("id", "bigint", "widened"),
                        new Column("home", "struct<zip:int>", ""),
                        new Column("others", "array<struct<zip:int>>", ""),
                        new Column("price", "decimal(9,2)", ""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'name': 'next', 'type': ['null', 't']}", "{'name': 'untyped'}", "{"})
    void knowsNothingOfAnAvroSchemaThatItCannotFollow(String field) {
        assertThat(avro("{'name': 'id', 'type': 'int'}, " + field)).isNull();
    }

    @Test
    void makesEveryCsvColumnAString() {
        assertThat(columns("OpenCSVSerde", DECLARED, Map.of()))
                .isEqualTo(new ColumnList(List.of(new Column("id", "string", null)), false));
    }

    @Test
    void knowsNothingOfAnUnknownSerDeOrOfATableWithoutRows() {
        assertThat(columns("ThriftDeserializer", DECLARED, Map.of())).isNull();
        assertThat(columns("OrcSerde", List.of(), Map.of())).isNull();
    }
}
