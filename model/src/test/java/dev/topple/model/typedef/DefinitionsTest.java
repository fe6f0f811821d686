package dev.topple.model.typedef;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DefinitionsTest {
    @Test
    void readsNamespacesAsBusinessMetadata(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("types.json"), """
                {"entityDefs": [{"name": "box", "superTypes": ["Referenceable"]}],
                 "namespaceDefs": [{"category": "NAMESPACE", "name": "audit",
                                    "attributeDefs": [{"name": "checkedBy", "typeName": "string", "isOptional": true}]}]}
                """);

        LoadedModel loaded = ModelLoader.load(List.of(folder), List.of());

        assertThat(loaded.model().entityTypes()).containsKey("box");
        assertThat(loaded.definitions())
                .filteredOn(definition -> definition.category() == Category.BUSINESS_METADATA)
                .extracting(Definition::name)
                .containsExactly("audit");
    }
}
