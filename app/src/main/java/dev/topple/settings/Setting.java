package dev.topple.settings;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import dev.topple.engine.EngineSettings;
import dev.topple.model.entity.DeleteMode;
import dev.topple.model.wire.WireLimits;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** A key, its default, and how its text is read. {@code docs/settings.md} describes each one. */
public record Setting<T>(String key, String fallback, Function<String, T> parser) {
    private static final Map<String, Setting<?>> ALL = new LinkedHashMap<>();

    public static final Setting<Optional<String>> BOOTSTRAP_SERVERS =
            of("bootstrapServers", "embedded", Parsers.unless("embedded", text -> text));
    public static final Setting<String> APPLICATION_ID = of("applicationId", "topple", Parsers::name);
    public static final Setting<Path> DATA_DIR = of("dataDir", "data", Path::of);
    public static final Setting<Integer> KAFKA_PORT = of("broker.port", "9092", Parsers.number(0, 65_535));

    public static final Setting<Path> MODELS = of("models", "", Path::of);
    public static final Setting<Path> PATCHES = of("patches", "", Path::of);
    public static final Setting<Path> PLUGINS = of("plugins", "", Path::of);
    public static final Setting<Pattern> IGNORE = of("ignore", "", Parsers::pattern);
    public static final Setting<DeleteMode> DELETE_MODE = of("deleteMode", "soft", Parsers.choice(DeleteMode.class));
    public static final Setting<Duration> TOMBSTONE_AGE =
            of("tombstoneAge", EngineSettings.DEFAULT.tombstoneAge().toDays() + "d", Parsers::duration);
    public static final Setting<Optional<Duration>> PURGE_AFTER =
            of("purgeAfter", "never", Parsers.unless("never", Parsers::duration));

    public static final Setting<String> TOPIC_PREFIX = of("topics.prefix", "topple.", Parsers::name);
    public static final Setting<Optional<String>> ENTITIES_TOPIC =
            of("topics.entities", "auto", Parsers.unless("auto", Parsers::name));
    public static final Setting<Optional<String>> DELETES_TOPIC =
            of("topics.deletes", "auto", Parsers.unless("auto", Parsers::name));
    public static final Setting<Optional<String>> DEAD_LETTERS_TOPIC =
            of("topics.deadLetters", "auto", Parsers.unless("auto", Parsers::name));
    public static final Setting<String> DOCUMENTS_TOPIC = of("topics.documents", "off", Parsers::name);
    public static final Setting<Optional<Integer>> REPLICATION =
            of("topics.replication", "auto", Parsers.unless("auto", Parsers.number(1, 100)));
    public static final Setting<Integer> PARTITIONS = of("topics.partitions", "1", Parsers.number(1, 10_000));
    public static final Setting<Optional<Duration>> RETENTION =
            of("topics.retention", "30d", Parsers.unless("forever", Parsers::duration));
    public static final Setting<Optional<Duration>> JOURNAL_RETENTION =
            of("topics.journalRetention", "forever", Parsers.unless("forever", Parsers::duration));

    public static final Setting<Integer> MESSAGE_BYTES =
            of("limits.messageBytes", (WireLimits.DEFAULT.messageBytes() >> 20) + "MiB", Parsers::bytes);
    public static final Setting<Integer> NESTING =
            of("limits.nesting", String.valueOf(WireLimits.DEFAULT.nesting()), Parsers.number(10, 400));
    public static final Setting<Duration> SPLIT_WAIT = of("limits.splitWait", "15m", Parsers::duration);
    public static final Setting<Integer> CASCADE =
            of("limits.cascade", String.valueOf(EngineSettings.DEFAULT.cascadeLimit()), Parsers.number(1, 100_000_000));
    public static final Setting<Integer> STEP =
            of("limits.step", String.valueOf(EngineSettings.DEFAULT.stepSize()), Parsers.number(1, 1_000_000));

    public static final Setting<Duration> STALL_AFTER = of("health.stallAfter", "30s", Parsers::duration);

    public static final Setting<String> HTTP_HOST = of("http.host", "127.0.0.1", text -> text);
    public static final Setting<Integer> HTTP_PORT = of("http.port", "21080", Parsers.number(0, 65_535));
    public static final Setting<Optional<String>> HTTP_ADVERTISED =
            of("http.advertisedHost", "auto", Parsers.unless("auto", text -> text));

    public static final Setting<Logging.Format> LOG_FORMAT =
            of("log.format", "text", Parsers.choice(Logging.Format.class));
    public static final Setting<Logging.Detail> LOG_LEVEL =
            of("log.level", "info", Parsers.choice(Logging.Detail.class));

    /** These take a list, which is empty by default. */
    static final ImmutableSet<Setting<?>> LISTS = ImmutableSet.of(MODELS, PATCHES, PLUGINS, IGNORE);

    /** These are followed by a name of the user's choice. */
    public static final String KAFKA = "kafka.";

    public static final String ESTATES = "estates.";
    static final String TOKENS = "http.tokens.";
    static final ImmutableList<String> FAMILIES = ImmutableList.of(KAFKA, ESTATES, TOKENS);

    private static <T> Setting<T> of(String key, String fallback, Function<String, T> parser) {
        Setting<T> setting = new Setting<>(key, fallback, parser);
        ALL.put(key, setting);
        return setting;
    }

    public static Map<String, Setting<?>> all() {
        return Collections.unmodifiableMap(ALL);
    }
}
