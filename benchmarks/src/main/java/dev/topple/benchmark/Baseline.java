package dev.topple.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.topple.engine.EngineSettings;
import dev.topple.kafka.Cluster;
import dev.topple.kafka.TopicPlan;
import dev.topple.model.entity.Entity;
import dev.topple.model.entity.EntityEvent;
import dev.topple.model.entity.Guid;
import dev.topple.model.entity.Source;
import dev.topple.model.typedef.ModelLoader;
import dev.topple.model.wire.EventWriter;
import dev.topple.stream.StreamsProperties;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.Record;

/**
 * The least that any Kafka Streams application could do with hook traffic: it parses each message with {@code readTree},
 * and emits one of Topple's events for each entity in it. Its Streams and producer settings are Topple's.
 */
public final class Baseline extends ContextualProcessor<byte[], byte[], byte[], byte[]> {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final ImmutableList<String> HEADER = ImmutableList.of("name", "owner", "createTime");

    private final EventWriter writer =
            new EventWriter(ModelLoader.load(List.of(), List.of()).model());
    private final SplittableRandom random = new SplittableRandom(1);

    /** Takes the broker's address, the application's name and a state folder. */
    public static void main(String[] arguments) {
        Cluster cluster = Contestant.cluster(arguments[0], arguments[1]);
        Topology topology = new Topology()
                .addSource(
                        "in",
                        new ByteArrayDeserializer(),
                        new ByteArrayDeserializer(),
                        cluster.hookTopics().get(0))
                .addProcessor("parse", Baseline::new, "in")
                .addSink(
                        "out",
                        cluster.topics().entities(),
                        new ByteArraySerializer(),
                        new ByteArraySerializer(),
                        "parse");
        new KafkaStreams(
                        topology,
                        StreamsProperties.of(
                                cluster,
                                EngineSettings.DEFAULT.cascadeLimit(),
                                TopicPlan.recordBytes(0),
                                Path.of(arguments[2])))
                .start();
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        JsonNode envelope;
        try {
            envelope = JSON.readTree(record.value());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        JsonNode message = envelope.path("message");
        JsonNode body = message.has("entity") ? message.get("entity") : message.path("entities");
        Source source = context()
                .recordMetadata()
                .map(where -> new Source(where.topic(), where.partition(), where.offset()))
                .orElseThrow();
        for (JsonNode entity : body.isArray()
                ? body
                : Iterables.concat(
                        body.has("entity") ? List.of(body.get("entity")) : body.path("entities"),
                        body.path("referredEntities"))) {
            JsonNode given = entity.has("attributes") ? entity.get("attributes") : entity.path("uniqueAttributes");
            Map<String, Object> attributes = new HashMap<>();
            HEADER.stream()
                    .filter(given::hasNonNull)
                    .forEach(name -> attributes.put(name, given.get(name).asText()));
            Entity header = new Entity(
                    guid().toString(),
                    entity.path("typeName").asText(),
                    given.path("qualifiedName").asText(),
                    false,
                    false,
                    attributes,
                    Map.of());
            EntityEvent event = new EntityEvent(
                    guid(),
                    EntityEvent.Operation.ENTITY_CREATE,
                    header,
                    envelope.path("msgCreationTime").asLong(),
                    message.path("user").asText(),
                    source,
                    null,
                    null);
            context().forward(new Record<>(header.guid().getBytes(UTF_8), writer.event(event), record.timestamp()));
        }
    }

    private Guid guid() {
        return new Guid(random.nextLong(), random.nextLong());
    }
}
