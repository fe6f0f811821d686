package dev.topple.model.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.topple.model.entity.DeleteMode;
import dev.topple.model.entity.Deletion;
import dev.topple.model.entity.Entity;
import dev.topple.model.entity.EntityEvent;
import dev.topple.model.entity.Guid;
import dev.topple.model.entity.Source;
import dev.topple.model.typedef.ModelLoader;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventWriterTest {
    private static final Guid ONE = new Guid(0, 1);
    private static final Guid TWO = new Guid(0, 2);

    private final EventWriter writer =
            new EventWriter(ModelLoader.load(List.of(), List.of()).model());

    @Test
    void writesTheHeaderAttributesAndTheReasonForADelete() throws IOException {
        Entity entity = new Entity(
                ONE.toString(),
                "hive_db",
                "d@c",
                true,
                false,
                Map.of("name", "d", "clusterName", "c", "location", "/d"),
                Map.of());
        Deletion deletion = new Deletion(
                DeleteMode.SOFT,
                TWO,
                14,
                2,
                "propagateDelete",
                "link",
                TWO,
                new Deletion.Root("r", "hive_db", "root@c"),
                null,
                "abc");

        JsonNode event = new ObjectMapper()
                .readTree(writer.event(new EntityEvent(
                        TWO,
                        EntityEvent.Operation.ENTITY_DELETE,
                        entity,
                        7,
                        "etl",
                        new Source("ATLAS_HOOK", 0, 41),
                        null,
                        deletion)));

        assertThat(event.at("/message/entity/attributes").toString())
                .isEqualTo("{\"qualifiedName\":\"d@c\",\"name\":\"d\",\"clusterName\":\"c\"}");
        assertThat(event.at("/message/entity/status").asText()).isEqualTo("DELETED");
        assertThat(event.get("topple")).isEqualTo(new ObjectMapper().readTree("""
                {"eventId": "%1$s", "user": "etl", "source": {"topic": "ATLAS_HOOK", "partition": 0, "offset": 41},
                 "delete": {"mode": "SOFT", "cascadeId": "%1$s", "size": 14, "depth": 2, "rule": "propagateDelete", "via": "link", "from": "%1$s",
                            "root": {"guid": "r", "typeName": "hive_db", "qualifiedName": "root@c"}, "rules": "abc"}}
                """.formatted(TWO)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"😀", "\"\\\n\0", "half \uD83D", "\uD83D half", "\uDE00"})
    void anyTextComesOutAsItWentIn(String text) throws IOException {
        Entity entity =
                new Entity(ONE.toString(), "hive_db", "d@c", false, false, Map.of("description", text), Map.of());

        assertThat(new ObjectMapper()
                        .readTree(new String(writer.document(entity), UTF_8))
                        .at("/attributes/description")
                        .asText())
                .isEqualTo(text);
    }
}
