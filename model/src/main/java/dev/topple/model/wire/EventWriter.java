package dev.topple.model.wire;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import com.google.common.collect.Lists;
import dev.topple.model.entity.Deletion;
import dev.topple.model.entity.Entity;
import dev.topple.model.entity.EntityEvent;
import dev.topple.model.entity.Source;
import dev.topple.model.type.EntityType;
import dev.topple.model.type.Model;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes Atlas's {@code ENTITY_NOTIFICATION_V2}, with one more field that Atlas's reader ignores. Not for several threads.
 *
 * <pre>{@code
 * {"version": {...}, "msgCreationTime": 1700000000000, ...,
 *  "message": {"type": "ENTITY_NOTIFICATION_V2", "operationType": "ENTITY_DELETE", "eventTime": 1700000000000, "entity": {...}},
 *  "topple": {"eventId": "...", "user": "etl", "source": {...}, "delete": {...}}}
 * }</pre>
 */
public final class EventWriter {
    /** A compressed message can hold attributes that no record could. Past this size, output carries the name alone. */
    public static final int MAX_BYTES = 1_000_000;

    private static final String ENVELOPE =
            "\"source\":{},\"version\":{\"version\":\"1.0.0\",\"versionParts\":[1]},\"msgCompressionKind\":\"NONE\",\"msgSplitIdx\":1,\"msgSplitCount\":1,\"msgCreatedBy\":\"topple\",\"spooled\":false,";
    private static final SerializedString ENVELOPE_BYTES = new SerializedString(ENVELOPE);

    private final Model model;
    private final JsonOutput output = new JsonOutput();

    public EventWriter(Model model) {
        this.model = model;
    }

    public byte[] event(EntityEvent event) {
        byte[] whole = output.bytes(out -> writeEvent(out, event, event.entity(), false));
        return whole.length <= MAX_BYTES
                ? whole
                : output.bytes(out -> writeEvent(out, event, nameOnly(event.entity()), true));
    }

    /** The whole entity, however large: {@code {"typeName", "qualifiedName", "guid", "status", "isIncomplete", "attributes"}}. */
    public byte[] entity(Entity entity) {
        return output.bytes(out -> writeEntity(out, entity, false));
    }

    /** As {@link #entity}, but within {@link #MAX_BYTES}. */
    public byte[] document(Entity entity) {
        byte[] whole = entity(entity);
        return whole.length <= MAX_BYTES ? whole : output.bytes(out -> writeEntity(out, nameOnly(entity), true));
    }

    private static Entity nameOnly(Entity entity) {
        return new Entity(
                entity.guid(),
                entity.typeName(),
                entity.qualifiedName(),
                entity.deleted(),
                entity.incomplete(),
                Map.of(EntityType.QUALIFIED_NAME, entity.qualifiedName()),
                Map.of());
    }

    private static void writeEntity(JsonGenerator out, Entity entity, boolean truncated) throws IOException {
        out.writeStartObject();
        writeIdentity(out, entity);
        out.writeStringField(EntityType.QUALIFIED_NAME, entity.qualifiedName());
        writeField(out, "attributes", entity.attributes());
        for (Map.Entry<String, Object> annotation : entity.annotations().entrySet()) {
            writeField(out, annotation.getKey(), annotation.getValue());
        }
        if (truncated) {
            out.writeBooleanField("truncated", true);
        }
        out.writeEndObject();
    }

    private static void writeIdentity(JsonGenerator out, Entity entity) throws IOException {
        out.writeStringField("typeName", entity.typeName());
        out.writeStringField("guid", entity.guid());
        out.writeStringField("status", entity.status());
        out.writeBooleanField("isIncomplete", entity.incomplete());
    }

    private void writeEvent(JsonGenerator out, EntityEvent event, Entity entity, boolean truncated) throws IOException {
        out.writeStartObject();
        out.writeRaw(ENVELOPE_BYTES);
        out.writeNumberField("msgCreationTime", event.time());
        out.writeObjectFieldStart("message");
        out.writeStringField("type", "ENTITY_NOTIFICATION_V2");
        out.writeStringField("operationType", event.operation().name());
        out.writeNumberField("eventTime", event.time());
        writeHeader(out, entity);
        out.writeEndObject();
        out.writeObjectFieldStart("topple");
        out.writeStringField("eventId", event.id().toString());
        out.writeStringField("user", event.user());
        writeSource(out, event.source());
        writeIfSet(out, "previousQualifiedName", event.previousName());
        if (event.deletion() != null) {
            writeDeletion(out, event.deletion());
        }
        if (truncated) {
            out.writeBooleanField("truncated", true);
        }
        out.writeEndObject();
        out.writeEndObject();
    }

    /** Writes the field {@code source}. */
    public static void writeSource(JsonGenerator out, Source source) throws IOException {
        out.writeObjectFieldStart("source");
        out.writeStringField("topic", source.topic());
        out.writeNumberField("partition", source.partition());
        out.writeNumberField("offset", source.offset());
        out.writeEndObject();
    }

    private void writeHeader(JsonGenerator out, Entity entity) throws IOException {
        out.writeObjectFieldStart("entity");
        writeIdentity(out, entity);
        out.writeStringField("displayText", entity.displayText());
        out.writeObjectFieldStart("attributes");
        out.writeStringField(EntityType.QUALIFIED_NAME, entity.qualifiedName());
        EntityType type = model.find(entity.typeName());
        for (String name : type == null ? List.<String>of() : type.headerAttributes()) {
            Object value = entity.attributes().get(name);
            if (value != null && !name.equals(EntityType.QUALIFIED_NAME)) {
                writeField(out, name, value);
            }
        }
        out.writeEndObject();
        if (entity.annotations().get("classifications") instanceof List<?> classifications
                && !classifications.isEmpty()) {
            writeField(out, "classifications", classifications);
            writeField(
                    out,
                    "classificationNames",
                    Lists.transform(classifications, each -> JsonObject.of(each).text("typeName")));
        }
        out.writeEndObject();
    }

    private static void writeDeletion(JsonGenerator out, Deletion deletion) throws IOException {
        out.writeObjectFieldStart("delete");
        out.writeStringField("mode", deletion.mode().name());
        out.writeStringField("cascadeId", deletion.cascadeId().toString());
        out.writeNumberField("size", deletion.size());
        out.writeNumberField("depth", deletion.depth());
        out.writeStringField("rule", deletion.rule());
        writeIfSet(out, "via", deletion.via());
        writeIfSet(out, "from", deletion.from());
        writeIfSet(out, "replacedBy", deletion.replacedBy());
        out.writeObjectFieldStart("root");
        out.writeStringField("guid", deletion.root().guid());
        out.writeStringField("typeName", deletion.root().typeName());
        out.writeStringField(EntityType.QUALIFIED_NAME, deletion.root().qualifiedName());
        out.writeEndObject();
        out.writeStringField("rules", deletion.rules());
        out.writeEndObject();
    }

    private static void writeIfSet(JsonGenerator out, String name, @Nullable Object value) throws IOException {
        if (value != null) {
            out.writeStringField(name, value.toString());
        }
    }

    private static void writeField(JsonGenerator out, String name, Object value) throws IOException {
        out.writeFieldName(name);
        JsonValues.write(out, value);
    }
}
