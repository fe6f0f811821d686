package dev.topple.atlas;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.engine.Engine;
import dev.topple.engine.EngineSettings;
import dev.topple.fixtures.Messages;
import dev.topple.graph.GraphState;
import dev.topple.model.entity.EntityEvent;
import dev.topple.model.entity.Source;
import dev.topple.model.type.Model;
import dev.topple.model.typedef.ModelLoader;
import dev.topple.model.wire.HookWriter;
import dev.topple.model.wire.WireLimits;
import dev.topple.pipeline.DeadLetter;
import dev.topple.pipeline.Input;
import dev.topple.pipeline.Output;
import dev.topple.pipeline.Pipeline;
import dev.topple.rules.DeleteRules;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import org.apache.atlas.model.instance.AtlasClassification;
import org.apache.atlas.model.instance.AtlasEntity;
import org.apache.atlas.model.instance.AtlasEntity.AtlasEntitiesWithExtInfo;
import org.apache.atlas.model.instance.AtlasEntity.AtlasEntityWithExtInfo;
import org.apache.atlas.model.instance.AtlasObjectId;
import org.apache.atlas.model.notification.EntityNotification.EntityNotificationV2;
import org.apache.atlas.model.notification.HookNotification;
import org.apache.atlas.model.notification.MessageSource;
import org.apache.atlas.notification.AbstractNotification;
import org.apache.atlas.notification.entity.EntityMessageDeserializer;
import org.apache.atlas.notification.hook.HookMessageDeserializer;
import org.apache.atlas.v1.model.instance.Referenceable;
import org.apache.atlas.v1.model.notification.HookNotificationV1;
import org.junit.jupiter.api.Test;

/** What Atlas's serializer writes, Topple reads, and what Topple writes, Atlas's deserializers read. */
class AtlasClientTest implements Output {
    private final Model model = ModelLoader.load(List.of(), List.of()).model();
    private final Pipeline pipeline = new Pipeline(
            new Engine(new DeleteRules(model, List.of()), EngineSettings.DEFAULT, GraphState.inMemory()),
            WireLimits.DEFAULT,
            Duration.ofMinutes(1),
            this);
    private final List<EntityNotificationV2> read = new ArrayList<>();
    private long offset;

    @Test
    void readsVersionTwoMessagesAndEmitsWhatAtlasReads() {
        AtlasEntity table = table("");
        table.setClassifications(List.of(new AtlasClassification("PII", Map.of("level", "high"))));
        AtlasEntity column = new AtlasEntity(
                "hive_column", new HashMap<>(Map.of("qualifiedName", "d.t.名前@c", "name", "名前", "type", "int")));
        column.setRelationshipAttribute("table", new AtlasObjectId(table.getGuid(), "hive_table"));
        AtlasEntity renamed = new AtlasEntity("hive_table", "qualifiedName", "d.u@c");

        send(new HookNotification.EntityCreateRequestV2("etl", new AtlasEntitiesWithExtInfo(List.of(table, column))));
        send(new HookNotification.EntityPartialUpdateRequestV2(
                "etl", new AtlasObjectId("hive_table", "qualifiedName", "d.t@c"), new AtlasEntityWithExtInfo(renamed)));
        send(new HookNotification.EntityDeleteRequestV2(
                "etl", List.of(new AtlasObjectId("hive_table", "qualifiedName", "d.u@c"))));

        assertThat(told())
                .containsExactly(
                        "ENTITY_CREATE d.t@c ACTIVE",
                        "ENTITY_CREATE d.t.名前@c ACTIVE",
                        "ENTITY_UPDATE d.u@c ACTIVE",
                        "ENTITY_DELETE d.t.名前@c DELETED",
                        "ENTITY_DELETE d.u@c DELETED");
        assertThat(read.get(0).getEntity().getClassificationNames()).containsExactly("PII");
        assertThat(read.get(0).getEntity().getClassifications().get(0).getAttribute("level"))
                .isEqualTo("high");
        assertThat(read.get(0).getEventTime()).isPositive();
    }

    @Test
    void readsVersionOneMessages() {
        Referenceable database =
                new Referenceable("hive_db", Map.of("qualifiedName", "d@c", "name", "d", "clusterName", "c"));
        Referenceable table =
                new Referenceable("hive_table", Map.of("qualifiedName", "d.t@c", "name", "t", "db", database));

        send(new HookNotificationV1.EntityCreateRequest("etl", table));
        send(new HookNotificationV1.EntityUpdateRequest("etl", table));
        send(new HookNotificationV1.EntityPartialUpdateRequest(
                "etl",
                "hive_table",
                "qualifiedName",
                "d.t@c",
                new Referenceable("hive_table", Map.of("owner", "ops"))));
        send(new HookNotificationV1.EntityDeleteRequest("etl", "hive_table", "qualifiedName", "d.t@c"));

        assertThat(told())
                .containsExactly(
                        "ENTITY_CREATE d.t@c ACTIVE",
                        "ENTITY_CREATE d@c ACTIVE",
                        "ENTITY_UPDATE d.t@c ACTIVE",
                        "ENTITY_DELETE d.t@c DELETED");
    }

    @Test
    void readsWhatAtlasCompresses() {
        assertThat(send(new HookNotification.EntityUpdateRequestV2(
                        "etl", new AtlasEntitiesWithExtInfo(table("x".repeat(2_000_000))))))
                .singleElement()
                .asString()
                .contains("GZIP");
        assertThat(told()).containsExactly("ENTITY_CREATE d.t@c ACTIVE");
    }

    @Test
    void readsWhatAtlasSplitsAndKeepsTheEventWithinARecord() {
        assertThat(send(new HookNotification.EntityCreateRequestV2(
                        "etl", new AtlasEntitiesWithExtInfo(table(noise())))))
                .hasSizeGreaterThan(2);
        assertThat(told()).containsExactly("ENTITY_CREATE d.t@c ACTIVE");
        assertThat(read.get(0).getEntity().getAttributes()).containsOnlyKeys("qualifiedName");
    }

    @Test
    void atlasReadsWhatToppleSplits() {
        HookMessageDeserializer atlas = new HookMessageDeserializer();
        String description = noise();

        List<HookNotification> results = HookWriter.records(
                        Messages.json(
                                Messages.upsert(Messages.entity("hive_table", "d.t@c", "description", description)), 1),
                        HookWriter.MAX_RECORD_BYTES)
                .stream()
                .map(record -> atlas.deserialize(new String(record, UTF_8)))
                .filter(Objects::nonNull)
                .toList();

        assertThat(((HookNotification.EntityCreateRequestV2) Iterables.getOnlyElement(results))
                        .getEntities()
                        .getEntities()
                        .get(0)
                        .getAttribute("description"))
                .isEqualTo(description);
    }

    @Override
    public void event(EntityEvent event, byte[] json) {
        read.add((EntityNotificationV2) new EntityMessageDeserializer().deserialize(new String(json, UTF_8)));
    }

    @Override
    public void deadLetter(DeadLetter letter) {
        throw new AssertionError(letter.detail());
    }

    @CanIgnoreReturnValue
    private List<String> send(HookNotification message) {
        List<String> records = new ArrayList<>();
        AbstractNotification.createNotificationMessages(message, records, new MessageSource("test"));
        records.forEach(
                record -> pipeline.accept(Input.of(new Source("hook", 0, offset++), 0, record.getBytes(UTF_8))));
        return records;
    }

    private List<String> told() {
        return read.stream()
                .map(event -> event.getOperationType() + " " + event.getEntity().getAttribute("qualifiedName") + " "
                        + event.getEntity().getStatus())
                .toList();
    }

    private static AtlasEntity table(String description) {
        return new AtlasEntity(
                "hive_table", new HashMap<>(Map.of("qualifiedName", "d.t@c", "name", "t", "description", description)));
    }

    private static String noise() {
        byte[] bytes = new byte[2_000_000];
        new Random(1).nextBytes(bytes);
        return Base64.getEncoder().encodeToString(bytes);
    }
}
