package dev.topple.kafka;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.StreamsConfig;

/**
 * How to reach the brokers, and what Topple is called there.
 *
 * @param applicationId names the consumer group, the transactional ids and the changelog
 * @param properties any Kafka client or Streams settings. They may hold secrets.
 */
public record Cluster(
        String bootstrapServers,
        String applicationId,
        Map<String, String> properties,
        TopicSettings topics,
        List<Estate> estates) {
    public static final String STORE = "graph";

    private static final int ADMIN_TIMEOUT_MS = 15_000;

    /** The same Topple on an embedded broker, which needs none of the login that a real cluster may. */
    public Cluster embeddedAt(String servers) {
        return new Cluster(
                servers,
                applicationId,
                ImmutableMap.copyOf(Maps.filterKeys(properties, key -> !key.endsWith("security.protocol"))),
                topics,
                estates);
    }

    /** The same, with a Kafka setting laid over the user's. */
    public Cluster with(String key, Object value) {
        Map<String, String> changed = new HashMap<>(properties);
        changed.put(key, value.toString());
        return new Cluster(bootstrapServers, applicationId, changed, topics, estates);
    }

    /** The hook topics and the commands, which intake copies to the journal. */
    public List<String> inputTopics() {
        return Stream.concat(hookTopics().stream(), Stream.of(topics.commands()))
                .toList();
    }

    /** Every topic that Topple reads or writes. */
    public List<String> allTopics() {
        return Streams.concat(hookTopics().stream(), topics.all().stream(), Stream.of(changelog()))
                .toList();
    }

    public String changelog() {
        return applicationId + "-" + STORE + "-changelog";
    }

    public List<String> hookTopics() {
        return estates.stream().flatMap(estate -> estate.hookTopics().stream()).toList();
    }

    /** Kafka refuses a call timeout below the request timeout, so Topple's default for each yields to the user's other one. */
    public Admin admin() {
        Map<String, Object> config = client(StreamsConfig.ADMIN_CLIENT_PREFIX, Map.of());
        String request = AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG;
        String call = AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG;
        config.putIfAbsent(request, Math.min(ADMIN_TIMEOUT_MS, timeout(config, call)));
        config.putIfAbsent(call, Math.max(ADMIN_TIMEOUT_MS, timeout(config, request)));
        return Admin.create(config);
    }

    private static int timeout(Map<String, Object> config, String key) {
        return (Integer) ConfigDef.parseType(key, config.getOrDefault(key, ADMIN_TIMEOUT_MS), ConfigDef.Type.INT);
    }

    public KafkaProducer<byte[], byte[]> producer() {
        Map<String, Object> defaults = Map.of(
                ProducerConfig.COMPRESSION_TYPE_CONFIG,
                "lz4",
                ProducerConfig.BATCH_SIZE_CONFIG,
                256 << 10,
                ProducerConfig.MAX_REQUEST_SIZE_CONFIG,
                32 << 20,
                ProducerConfig.MAX_BLOCK_MS_CONFIG,
                ADMIN_TIMEOUT_MS);
        return new KafkaProducer<>(
                client(StreamsConfig.PRODUCER_PREFIX, defaults), new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** Reads what is committed, in no group. */
    public KafkaConsumer<byte[], byte[]> consumer() {
        return new KafkaConsumer<>(consumerSettings(), new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    /** Those of {@link #consumer}. They may hold secrets. */
    public Map<String, Object> consumerSettings() {
        Map<String, Object> defaults = Map.of(
                ConsumerConfig.ISOLATION_LEVEL_CONFIG,
                "read_committed",
                ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
                "earliest",
                ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG,
                false,
                ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG,
                ADMIN_TIMEOUT_MS,
                ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                100);
        return client(StreamsConfig.CONSUMER_PREFIX, defaults);
    }

    private Map<String, Object> client(String prefix, Map<String, Object> defaults) {
        Map<String, Object> config = new HashMap<>(defaults);
        config.putAll(properties);
        properties.forEach((key, value) -> {
            if (key.startsWith(prefix)) {
                config.put(key.substring(prefix.length()), value);
            }
        });
        config.put(StreamsConfig.BOOTSTRAP_SERVERS_CONFIG, bootstrapServers);
        return config;
    }

    @Override
    public String toString() {
        return applicationId + " at " + bootstrapServers;
    }
}
