package dev.topple.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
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
 * @param stallAfter for how long input may wait without a commit before that is an alert
 */
public record ServiceSettings(
        Cluster cluster,
        DeleteRules rules,
        EngineSettings engine,
        WireLimits limits,
        Duration splitWait,
        @Nullable Duration purgeAfter,
        Path stateFolder,
        String advertised,
        Duration stallAfter) {
    /** Changes with anything that could change a result: the types, the rules, their settings and the limits. */
    public static String fingerprint(DeleteRules rules, EngineSettings engine, WireLimits limits) {
        String all =
                String.join("\n", rules.fingerprint(), rules.model().toString(), engine.toString(), limits.toString());
        return Hashing.sha256().hashString(all, UTF_8).toString().substring(0, 16);
    }
}
