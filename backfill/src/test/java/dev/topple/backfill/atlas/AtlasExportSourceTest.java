package dev.topple.backfill.atlas;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.topple.backfill.BackfillException;
import dev.topple.backfill.Reading;
import dev.topple.model.hook.Draft;
import dev.topple.model.hook.Reference;
import dev.topple.model.type.Model;
import dev.topple.model.typedef.ModelLoader;
import dev.topple.model.wire.ReferenceFormat;
import dev.topple.model.wire.WireLimits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AtlasExportSourceTest {
    private static final Model MODEL = ModelLoader.load(
                    List.of(), List.of(Path.of(System.getProperty("topple.home"), "config/patches")))
            .model();
    private static final String DATABASE = """
            {'entity': {'typeName': 'hive_db', 'guid': 'db', 'status': 'ACTIVE',
              'attributes': {'qualifiedName': 'shop@cm', 'name': 'shop', 'clusterName': 'cm', 'description': null},
              'relationshipAttributes': {'tables': [{'guid': 't', 'typeName': 'hive_table'}], 'ddlQueries': [], 'meanings': []}}}
            """;
    private static final String TABLE = """
            {'entity': {'typeName': 'hive_table', 'guid': 't', 'status': 'ACTIVE',
              'classifications': [{'typeName': 'PII', 'entityGuid': 't'}, {'typeName': 'Inherited', 'entityGuid': 'x'}],
              'attributes': {'qualifiedName': 'shop.orders@cm', 'name': 'orders',
                'columns': [{'guid': 'c1', 'typeName': 'hive_column'}, {'guid': 'c3', 'typeName': 'hive_column'}],
                'replicatedTo': [{'guid': 'server', 'typeName': 'AtlasServer'}]},
              'relationshipAttributes': {
                'db': {'guid': 'db', 'typeName': 'hive_db'},
                'columns': [{'guid': 'c1', 'typeName': 'hive_column', 'relationshipType': 'hive_table_columns'},
                  {'guid': 'c2', 'typeName': 'hive_column'},
                  {'guid': 'c3', 'typeName': 'hive_column', 'qualifiedName': 'cut@cm', 'relationshipStatus': 'DELETED'}],
                'inputToProcesses': [{'guid': 'p', 'typeName': 'hive_process', 'qualifiedName': 'load@cm'}]}},
             'referredEntities': {
              'c1': {'typeName': 'hive_column', 'guid': 'c1', 'attributes': {'qualifiedName': 'shop.orders.id@cm'},
                'relationshipAttributes': {'table': {'guid': 't', 'typeName': 'hive_table'}}},
              'c2': {'typeName': 'hive_column', 'guid': 'c2', 'status': 'DELETED', 'attributes': {'qualifiedName': 'old@cm'}}}}
            """;
    private static final String PROCESS = """
            {'entity': {'typeName': 'hive_process', 'guid': 'p', 'attributes': {'qualifiedName': 'load@cm'},
              'relationshipAttributes': {
                'inputs': [{'guid': 't', 'typeName': 'hive_table'}, {'guid': 'k', 'typeName': 'kafka_topic', 'qualifiedName': 'k@cm'},
                  {'guid': 'far', 'typeName': 'hive_table', 'qualifiedName': 'far.away@cm'}],
                'outputs': [{'guid': 't', 'typeName': 'hive_table'}, {'guid': 'nameless', 'typeName': 'hive_table'}]}}}
            """;

    @TempDir
    Path folder;

    private final Map<String, String> entries = new HashMap<>(Map.of(
            "atlas-export-info", "{'timeStamp': 1700000000000, 'operationStatus': 'SUCCESS'}",
            "atlas-export-order", "['p', 't', 'db']",
            "db", DATABASE,
            "t", TABLE,
            "p", PROCESS));

    private AtlasExportSource source() throws IOException {
        Path file = folder.resolve("export.zip");
        try (var zip = new ZipOutputStream(Files.newOutputStream(file))) {
            for (Map.Entry<String, String> entry : entries.entrySet()) {
                zip.putNextEntry(new ZipEntry(entry.getKey() + ".json"));
                zip.write(entry.getValue().replace('\'', '"').getBytes(UTF_8));
            }
        }
        return new AtlasExportSource(file, MODEL, new WireLimits(10_000, 200));
    }

    @Test
    void sendsLiveEntitiesUnderTheirGuidsParentsFirst() throws IOException {
        Reading reading = Reading.of(source());

        assertThat(reading.drafts()).extracting(Draft::guid).containsExactly("db", "t", "c1", "p");
        assertThat(reading.coverage().failures()).isEmpty();
        assertThat(reading.coverage().complete()).isEmpty();
        assertThat(source().time()).isEqualTo(Instant.ofEpochMilli(1_700_000_000_000L));
    }

    @Test
    void leavesOutDeletedLinksAndListsThatWouldCutOthers() throws IOException {
        Reading reading = Reading.of(source());

        assertThat(reading.targets("shop.orders@cm", "columns")).containsExactly("shop.orders.id@cm");
        assertThat(reading.get("shop.orders@cm").relationships()).containsOnlyKeys("db", "columns");
        assertThat(reading.get("shop.orders@cm").attributes()).containsOnlyKeys("qualifiedName", "name");
        assertThat(reading.get("shop@cm").relationships()).isEmpty();
        assertThat(reading.get("shop@cm").attributes()).doesNotContainKey("description");
    }

    @Test
    void keepsLineageAndNamesWhatLiesOutsideTheArchive() throws IOException {
        Reading reading = Reading.of(source());

        assertThat((List<?>) reading.get("load@cm").relationships().get("inputs"))
                .map(ReferenceFormat::read)
                .containsExactly(
                        new Reference("t", "hive_table", Map.of("qualifiedName", "shop.orders@cm"), null),
                        Reference.byName("hive_table", "far.away@cm"));
        assertThat(reading.targets("load@cm", "outputs")).isNull();
        assertThat(reading.coverage().omitted())
                .contains("values of hive_process.outputs that point at a guid with no known name");
    }

    @Test
    void keepsOnlyAnEntitysOwnClassifications() throws IOException {
        assertThat(Reading.of(source()).get("shop.orders@cm").annotations())
                .containsEntry("classifications", List.of(Map.of("typeName", "PII", "entityGuid", "t")));
    }

    @Test
    void skipsADeletedEntityWithAllThatItOwns() throws IOException {
        entries.put("t", TABLE.replace("'status': 'ACTIVE'", "'status': 'DELETED'"));

        Reading reading = Reading.of(source());

        assertThat(reading.drafts()).extracting(Draft::guid).containsExactlyInAnyOrder("db", "p");
        assertThat(reading.targets("load@cm", "inputs")).containsExactly("far.away@cm");
    }

    @Test
    void skipsAProcessWhoseOutputsAreAllDeletedAndWhatGoesWithIt() throws IOException {
        entries.put("t", TABLE.replace("'status': 'ACTIVE'", "'status': 'DELETED'"));
        entries.put("p", PROCESS.replace("'nameless',", "'outside', 'entityStatus': 'DELETED',"));
        entries.put("run", """
                {'entity': {'typeName': 'hive_process_execution', 'guid': 'run', 'attributes': {'qualifiedName': 'load@cm:1'},
                  'relationshipAttributes': {'process': {'guid': 'p', 'typeName': 'hive_process'}}}}
                """);
        entries.put("alias", """
                {'entity': {'typeName': 'trino_table', 'guid': 'alias', 'attributes': {'qualifiedName': 'lake.shop.orders@t'},
                  'relationshipAttributes': {'hive_table': {'guid': 't', 'typeName': 'hive_table'}}}}
                """);
        entries.put("atlas-export-order", "['run', 'alias', 'p', 't', 'db']");

        assertThat(Reading.of(source()).subjects()).containsExactly("shop@cm");
    }

    @Test
    void skipsAProcessWithNoOutputsOnlyOnceItsInputsAreAllDeleted() throws IOException {
        entries.put("p", """
                {'entity': {'typeName': 'hive_process', 'guid': 'p', 'attributes': {'qualifiedName': 'load@cm'},
                  'relationshipAttributes': {'inputs': [{'guid': 't', 'typeName': 'hive_table'}], 'outputs': []}}}
                """);
        assertThat(Reading.of(source()).subjects()).contains("load@cm");

        entries.put("t", TABLE.replace("'status': 'ACTIVE'", "'status': 'DELETED'"));
        assertThat(Reading.of(source()).subjects()).containsExactly("shop@cm");
    }

    @Test
    void givesANullMandatoryAttributeAnEmptyValue() throws IOException {
        entries.put("db", DATABASE.replace("'clusterName': 'cm'", "'clusterName': null"));

        Reading reading = Reading.of(source());

        assertThat(reading.get("shop@cm").attributes()).containsEntry("clusterName", "");
        assertThat(reading.coverage().omitted()).anyMatch(omission -> omission.contains("hive_db.clusterName"));
    }

    @Test
    void failsIfTheModelHasNoneOfTheTypes() throws IOException {
        entries.put("db", DATABASE.replace("hive_db", "rdbms_db"));
        entries.put("atlas-export-order", "['db']");

        assertThat(Reading.of(source()).coverage().failures())
                .singleElement()
                .asString()
                .contains("[rdbms_db]");
    }

    @Test
    void pointsAtAShellByNameAlone() throws IOException {
        entries.put("db", DATABASE.replace("'status'", "'isIncomplete': true, 'status'"));

        Reading reading = Reading.of(source());

        assertThat(reading.subjects()).doesNotContain("shop@cm");
        assertThat(ReferenceFormat.read(
                        reading.get("shop.orders@cm").relationships().get("db")))
                .isEqualTo(Reference.byName("hive_db", "shop@cm"));
    }

    @Test
    void failsOnlyAnEntryThatIsMissingMalformedOrTooLarge() throws IOException {
        entries.put("atlas-export-order", "['absent', 'torn', 'huge', 'db']");
        entries.put("torn", "{'entity': ");
        entries.put("huge", " ".repeat(10_001));

        Reading reading = Reading.of(source());

        assertThat(reading.subjects()).containsExactly("shop@cm");
        assertThat(reading.coverage().failures())
                .satisfiesExactly(
                        failure -> assertThat(failure).contains("has no absent.json"),
                        failure -> assertThat(failure).startsWith("Cannot read entity torn: line 1"),
                        failure -> assertThat(failure).contains("larger than the limit of 10000 bytes"));
    }

    @Test
    void reportsAnExportThatAtlasDidNotFinish() throws IOException {
        entries.put("atlas-export-info", "{'operationStatus': 'PARTIAL_SUCCESS'}");

        assertThat(Reading.of(source()).coverage().failures())
                .singleElement()
                .asString()
                .contains("PARTIAL_SUCCESS");
        assertThatThrownBy(() -> source().time()).hasMessageContaining("has no timeStamp");
    }

    @Test
    void refusesAnArchiveThatIsNoExport() {
        entries.remove("atlas-export-order");

        assertThatThrownBy(() -> Reading.of(source()))
                .isInstanceOf(BackfillException.class)
                .hasMessageEndingWith("as an Atlas export: the archive has no atlas-export-order.json.");
    }
}
