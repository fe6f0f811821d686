package dev.topple.stream;

import dev.topple.engine.EngineSettings;
import dev.topple.kafka.Cluster;
import dev.topple.model.wire.WireLimits;
import dev.topple.rules.DeleteRules;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * All that the service needs.
 *
 * @param stateFolder holds the local copy of each graph
 * @param advertised the {@code host:port} at which other instances reach this one's HTTP API
 * @param purgeAfter the age at which soft-deleted entities are purged; null for never
 */
public record ServiceSettings(
        Cluster cluster,
        DeleteRules rules,
        EngineSettings engine,
        WireLimits limits,
        Duration splitWait,
        @Nullable Duration purgeAfter,
        Path stateFolder,
        String advertised) {}
