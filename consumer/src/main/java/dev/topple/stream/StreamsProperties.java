package dev.topple.stream;

import com.google.common.collect.ImmutableSet;
import dev.topple.kafka.Cluster;
import dev.topple.store.RocksDbTuning;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.streams.StreamsConfig;

/** The Kafka Streams configuration: Topple's defaults, the user's settings over them, and what exactly-once needs over those. */
public final class StreamsProperties {
    /** Settings on which the guarantees rest. */
    public static final ImmutableSet<String> RESERVED = ImmutableSet.of(
            "application.id",
            "application.server",
            "state.dir",
            "processing.guarantee",
            "group.id",
            "group.instance.id",
            "group.protocol",
            "client.id",
            "transactional.id",
            "isolation.level",
            "auto.offset.reset",
            "enable.auto.commit",
            "enable.idempotence",
            "acks",
            "default.interactive.query.isolation.level",
            "processing.exception.handler",
            "production.exception.handler",
            "default.production.exception.handler");

    private static final Duration SHORTEST_TIMEOUT = Duration.ofMinutes(1);
    /** What a broker allows unless it is told otherwise. */
    private static final Duration LONGEST_TIMEOUT = Duration.ofMinutes(15);
    /** Some twenty times what a delete takes on two cores. */
    private static final Duration TIMEOUT_PER_ENTITY = Duration.ofNanos(240_000);

    private static final int SESSION_TIMEOUT_MS = 10_000;

    private StreamsProperties() {}

    /** How long the group waits for an instance that has gone silent. */
    public static Duration sessionTimeout(Cluster cluster) {
        String key = ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG;
        Object millis = Stream.of(StreamsConfig.mainConsumerPrefix(key), StreamsConfig.consumerPrefix(key), key)
                .map(cluster.properties()::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(String.valueOf(SESSION_TIMEOUT_MS));
        return Duration.ofMillis((Integer) ConfigDef.parseType(key, millis, ConfigDef.Type.INT));
    }

    /** Streams cannot commit within a cascade, and it retries for ever one that outlasts its transaction. */
    public static Duration transactionTimeout(int cascadeLimit) {
        return Collections.min(
                List.of(LONGEST_TIMEOUT, SHORTEST_TIMEOUT.plus(TIMEOUT_PER_ENTITY.multipliedBy(cascadeLimit))));
    }

    public static Properties of(Cluster cluster, int cascadeLimit, int recordBytes, Path stateFolder) {
        int timeout = (int) transactionTimeout(cascadeLimit).toMillis();
        Properties properties = new Properties();
        properties.put(StreamsConfig.TRANSACTIONAL_STATE_STORES_CONFIG, true);
        properties.put(StreamsConfig.NUM_STREAM_THREADS_CONFIG, 2);
        properties.put(StreamsConfig.NUM_STANDBY_REPLICAS_CONFIG, 1);
        properties.put(StreamsConfig.PROBING_REBALANCE_INTERVAL_MS_CONFIG, 60_000);
        properties.put(StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG, 16 << 20);
        properties.put(StreamsConfig.STATESTORE_UNCOMMITTED_MAX_BYTES_CONFIG, 64 << 20);
        properties.put(StreamsConfig.ROCKSDB_CONFIG_SETTER_CLASS_CONFIG, RocksDbTuning.class);
        properties.put(StreamsConfig.METADATA_MAX_AGE_CONFIG, 30_000);
        properties.put(StreamsConfig.ENABLE_METRICS_PUSH_CONFIG, false);
        // With the prefix, because Streams checks commit.interval.ms against that spelling alone.
        properties.put(
                StreamsConfig.producerPrefix(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG),
                cluster.properties().getOrDefault(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, String.valueOf(timeout)));
        // A commit that times out costs a rebalance and the transaction's work, so it is better to wait for the broker.
        properties.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, timeout);
        properties.put(ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4");
        properties.put(ProducerConfig.BATCH_SIZE_CONFIG, 256 << 10);
        properties.put(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, recordBytes);
        properties.put(ProducerConfig.BUFFER_MEMORY_CONFIG, Math.max(32L << 20, 2L * recordBytes));
        properties.put(ConsumerConfig.MAX_POLL_INTERVAL_MS_CONFIG, timeout);
        properties.put(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, SESSION_TIMEOUT_MS);
        // A poll inflates all of its records at once, and each may be a megabyte that took a few kilobytes to fetch.
        properties.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 32);
        properties.put(StreamsConfig.restoreConsumerPrefix(ConsumerConfig.MAX_POLL_RECORDS_CONFIG), 250);
        properties.put(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, 1000);
        properties.putAll(cluster.properties());
        properties.put(StreamsConfig.BOOTSTRAP_SERVERS_CONFIG, cluster.bootstrapServers());
        properties.put(StreamsConfig.APPLICATION_ID_CONFIG, cluster.applicationId());
        properties.put(StreamsConfig.STATE_DIR_CONFIG, stateFolder.toString());
        properties.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
        properties.put(
                StreamsConfig.DEFAULT_INTERACTIVE_QUERY_ISOLATION_LEVEL_CONFIG, IsolationLevel.READ_COMMITTED.name());
        return properties;
    }
}
