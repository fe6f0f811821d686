package dev.topple.cli;

import static java.util.Objects.requireNonNull;
import static picocli.CommandLine.ScopeType.INHERIT;

import dev.topple.settings.Setting;
import dev.topple.settings.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that every command takes. Most are short for a setting. */
final class CommonOptions {
    @Option(
            names = "--config",
            paramLabel = "FILE",
            scope = INHERIT,
            order = 100,
            description = "Settings to lay over the shipped ones.")
    @Nullable
    Path config;

    @Option(names = "--set", paramLabel = "KEY=VALUE", scope = INHERIT, order = 101, description = "One setting.")
    Map<String, String> set = new LinkedHashMap<>();

    @Option(
            names = "--models",
            paramLabel = "DIR",
            scope = INHERIT,
            order = 102,
            description = "Types in Atlas's folder layout.")
    List<Path> models = new ArrayList<>();

    @Option(
            names = "--patches",
            paramLabel = "DIR",
            scope = INHERIT,
            order = 103,
            description = "Patches to apply after the configured ones.")
    List<Path> patches = new ArrayList<>();

    @Option(
            names = "--no-patches",
            scope = INHERIT,
            order = 104,
            description = "Drop the configured patches, the shipped ones too.")
    boolean noPatches;

    @Option(
            names = "--delete-mode",
            paramLabel = "soft|hard",
            scope = INHERIT,
            order = 105,
            description = "Soft by default.")
    @Nullable
    String deleteMode;

    @Option(
            names = "--bootstrap-servers",
            paramLabel = "HOST:PORT",
            scope = INHERIT,
            order = 106,
            description = "Kafka's address. By default, the embedded broker.")
    @Nullable
    String bootstrapServers;

    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            scope = INHERIT,
            order = 107,
            description = "For local state and the embedded broker (./data).")
    @Nullable
    String dataDir;

    @Option(
            names = "--kafka-port",
            paramLabel = "PORT",
            scope = INHERIT,
            order = 108,
            description = "The embedded broker's port (9092).")
    @Nullable
    String kafkaPort;

    @Option(
            names = "--http-port",
            paramLabel = "PORT",
            scope = INHERIT,
            order = 109,
            description = "The service's HTTP port (21080).")
    @Nullable
    String httpPort;

    /** An entry of the shipped configuration. The launcher says where that is, so without it this is null. */
    static @Nullable Path shipped(String name) {
        String home = System.getProperty("topple.home");
        return home == null ? null : Path.of(home, "config", name);
    }

    Settings settings(Map<String, String> environment) {
        List<Path> files = new ArrayList<>();
        Path shipped = shipped("topple.yaml");
        if (shipped != null) {
            files.add(shipped);
        }
        if (config != null || !environment.getOrDefault("TOPPLE_CONFIG", "").isEmpty()) {
            files.add(config != null ? config : Path.of(requireNonNull(environment.get("TOPPLE_CONFIG"))));
        }
        Map<String, String> given = new LinkedHashMap<>(set);
        BiConsumer<Setting<?>, @Nullable String> option =
                (setting, text) -> given.compute(setting.key(), (key, old) -> text == null ? old : text);
        option.accept(Setting.DELETE_MODE, deleteMode);
        option.accept(Setting.BOOTSTRAP_SERVERS, bootstrapServers);
        option.accept(Setting.DATA_DIR, dataDir);
        option.accept(Setting.KAFKA_PORT, kafkaPort);
        option.accept(Setting.HTTP_PORT, httpPort);
        return new Settings(files, environment, given);
    }
}
