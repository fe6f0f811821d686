package dev.topple.model.typedef;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.MoreFiles;
import dev.topple.model.type.End;
import dev.topple.model.type.EntityType;
import dev.topple.model.type.Lifecycle;
import dev.topple.model.typedef.PatchOutcome.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModelLoaderTest {
    private static final String BOX =
            "{'entityDefs': [{'name': 'box', 'superTypes': ['Referenceable'], 'attributeDefs': [{'name': 'size', 'typeName': 'int', 'isOptional': true}]}]}";

    @TempDir
    Path folder;

    @Test
    void builtInModelsCarryNoRuleButOwnership() {
        assertThat(ModelLoader.load(List.of(), List.of()).model().entityTypes().values())
                .isNotEmpty()
                .allSatisfy(type -> {
                    assertThat(type.lifecycle()).isEqualTo(new Lifecycle(List.of(), List.of(), List.of(), List.of()));
                    assertThat(type.ends().values())
                            .flatExtracting(End::traits)
                            .doesNotContain(
                                    End.Trait.PROPAGATES_DELETE,
                                    End.Trait.PROPAGATES_RENAME,
                                    End.Trait.INVERSE_COMPOSITE);
                });
    }

    @Test
    void subtypesInheritAttributesAndEnds() {
        EntityType path = ModelLoader.load(List.of(), List.of()).model().find("hdfs_path");

        assertThat(path.mandatoryAttributes()).containsExactly("qualifiedName", "name", "path");
        assertThat(path.endsByName()).containsKeys("hiveDb", "inputToProcesses");
    }

    @Test
    void patchesApplyInFileNameOrderUnderTheVersionRule() throws IOException {
        write(
                "patches/2.json",
                patches(
                        attribute("b", "2", "3.10"),
                        "{'action': 'SET_SERVICE_TYPE', 'typeName': 'box', 'serviceType': 'storage', 'remarks': 'any'}"));
        write("patches/1.json", patches(attribute("a", "1.0", "2.0")));

        LoadedModel loaded = load();

        assertThat(loaded.model().find("box").attributes()).containsKeys("a", "b");
        assertThat(definition(loaded, "box").version()).isEqualTo("3.10");
    }

    @Test
    void aPatchForAnotherVersionStopsStartUpUnlessItsEffectIsThere() throws IOException {
        write("patches/1.json", patches(attribute("a", "1.0", "2.0"), attribute("a", "1.0", "2.0")));
        assertThat(load().patches())
                .extracting(PatchOutcome::status)
                .containsExactly(Status.APPLIED, Status.ALREADY_IN_EFFECT);

        write("patches/2.json", patches(attribute("b", "1.0", "2.0")));
        assertThatThrownBy(this::load).hasMessageContaining("2.json: it is for version 1.0 of 'box', which is at 2.0.");
    }

    @Test
    void aPatchInAModelsFolderIsOnlyReported() throws IOException {
        write(
                "models/patches/1.json",
                patches(
                        attribute("a", "9.0", "9.1"),
                        "{'action': 'SET_SERVICE_TYPE', 'typeName': 'crate', 'serviceType': 's'}"));

        assertThat(load().patches()).extracting(PatchOutcome::status).containsExactly(Status.SKIPPED, Status.FAILED);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            box         | 'action': 'ADD_MANDATORY_ATTRIBUTE', 'attributeDefs': [{'name': 'w', 'typeName': 'int', 'defaultValue': '1'}] | /attributeDefs/1/name | w
            box         | 'action': 'UPDATE_ATTRIBUTE', 'attributeDefs': [{'name': 'size', 'typeName': 'int', 'isOptional': false}] | /attributeDefs/0/isOptional | false
            box         | 'action': 'UPDATE_ATTRIBUTE_METADATA', 'attributeName': 'size', 'params': {'searchWeight': 5} | /attributeDefs/0/searchWeight | 5
            box         | 'action': 'UPDATE_TYPEDEF_OPTIONS', 'typeDefOptions': {'k': 'v'} | /options/k | v
            box         | 'action': 'ADD_SUPER_TYPES', 'superTypes': ['DataSet'] | /superTypes/1 | DataSet
            box         | 'action': 'SET_ATTRIBUTE_DEF_OVERRIDES', 'attributeDefs': [{'name': 'qualifiedName', 'autoComputeFormat': '{name}'}] | /attributeDefOverrides/0/autoComputeFormat | {name}
            box         | 'action': 'ADD_ATTRIBUTE', 'actionParams': [{'name': 'in', 'dataTypeName': 'array<box>', 'isComposite': true}] | /attributeDefs/1/constraints/0/type | ownedRef
            file_action | 'action': 'UPDATE_ENUMDEF', 'elementDefs': [{'value': 'MORE', 'ordinal': 8}] | /elementDefs/8/value | MORE
            hive_table_db | 'action': 'REMOVE_LEGACY_REF_ATTRIBUTES', 'params': {'relationshipLabel': 'x'} | /relationshipLabel | x
            hive_table_db | 'action': 'SET_PROPAGATE_DELETE', 'params': {'endDefToken': 'ENDDEF2'} | /endDef2/propagateDelete | true
            hive_table_db | 'action': 'SET_PROPAGATE_RENAME', 'params': {'endDefToken': 'endDef2'} | /endDef2/propagateRename | true
            """)
    void eachActionChangesItsType(String type, String patch, String pointer, String value) throws IOException {
        write("patches/1.json", patches("{'typeName': '" + type + "', " + patch + "}"));

        assertThat(definition(load(), type).json().at(pointer).asText()).isEqualTo(value);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'action': 'SET_PROPAGATE_DELETE', 'typeName': 'trino_table_shema' | no type 'trino_table_shema'. Did you mean 'trino_table_schema'?
            'action': 'SET_PROPAGATE_DELETES', 'typeName': 'hive_table_db' | Did you mean 'SET_PROPAGATE_DELETE'?
            'action': 'SET_PROPAGATE_DELETE', 'typeName': 'hive_table_db' | must be endDef1 or endDef2
            'action': 'SET_PROPAGATE_DELETE', 'typeName': 'hive_table', 'params': {'endDefToken': 'endDef1'} | not of the relationshipDefs
            'action': 'SET_MANAGED', 'typeName': 'Process', 'params': {'keptby': ['outputs']} | Did you mean 'keptBy'?
            'action': 'SET_MANAGED', 'typeName': 'Process', 'keptBy': ['outputs'] | belongs under 'params'
            'action': 'SET_MANAGED', 'typeName': 'Process', 'params': {'otherwiseKeptBy': ['inputs']} | needs 'keptBy'
            'action': 'SET_MANAGED', 'typeName': 'Process', 'param': {'keptBy': ['outputs']} | Did you mean 'params'?
            'action': 'SET_MANAGED', 'typeName': 'Process', 'params': {'keptBy': ['output']} | Did you mean 'outputs'?
            'action': 'SET_INVERSE_COMPOSITE', 'typeName': 'box', 'attributeName': 'size' | holds no reference
            'action': 'ADD_CHILD_RULE', 'typeName': 'box', 'params': {'childType': 'box', 'separator': ''} | 'separator' must be given
            'action': 'UPDATE_ATTRIBUTE', 'typeName': 'box', 'attributeDefs': [{'name': 'size', 'typeName': 'long'}] | cannot change
            'action': 'ADD_SUPER_TYPES', 'typeName': 'Referenceable', 'superTypes': ['box'] | is its own supertype
            """)
    void aPatchThatCannotWorkStopsStartUp(String patch, String message) throws IOException {
        write("patches/1.json", patches("{" + patch + "}"));

        assertThatThrownBy(this::load).isInstanceOf(ModelException.class).hasMessageContaining(message);
    }

    @Test
    void readsAFileAsWindowsSavesItAndNamesTheLineOfAnError() throws IOException {
        write("patches/1.JSON", "\uFEFF\r\n" + patches(attribute("größe", "1.0", "1.1")) + "\r\n\r\n");
        assertThat(load().model().find("box").attributes()).containsKey("größe");

        write("patches/2.json", "{\n'patches': [},");
        assertThatThrownBy(this::load).hasMessageContaining("2.json: line 2");
    }

    private static String attribute(String name, String from, String to) {
        return "{'action': 'ADD_ATTRIBUTE', 'typeName': 'box', 'applyToVersion': '%s', 'updateToVersion': '%s', 'attributeDefs': [{'name': '%s', 'typeName': 'string', 'isOptional': true}]}"
                .formatted(from, to, name);
    }

    private static String patches(String... patches) {
        return "{'patches': [" + String.join(",", patches) + "]}";
    }

    private static Definition definition(LoadedModel loaded, String name) {
        return loaded.definitions().stream()
                .filter(definition -> definition.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private LoadedModel load() throws IOException {
        write("models/0-first/box.json", BOX);
        return ModelLoader.load(
                List.of(folder.resolve("models")), List.of(Files.createDirectories(folder.resolve("patches"))));
    }

    private void write(String file, String json) throws IOException {
        MoreFiles.createParentDirectories(folder.resolve(file));
        Files.writeString(folder.resolve(file), json.replace('\'', '"'));
    }

    @Test
    void aModelThatTakesTheNameAwayFromABuiltInTypeIsRefused() throws IOException {
        write("old/asset.json", "{'entityDefs': [{'name': 'Asset', 'superTypes': []}]}");

        assertThatThrownBy(() -> ModelLoader.load(List.of(folder.resolve("old")), List.of()))
                .isInstanceOf(ModelException.class)
                .hasMessageContainingAll("hive_db", "qualifiedName", "Referenceable");
    }
}
