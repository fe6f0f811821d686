package dev.topple.cli;

import com.google.common.base.Suppliers;
import dev.topple.engine.Engine;
import dev.topple.engine.EngineSettings;
import dev.topple.graph.GraphState;
import dev.topple.kafka.Cluster;
import dev.topple.model.typedef.LoadedModel;
import dev.topple.model.typedef.ModelLoader;
import dev.topple.model.typedef.PatchOutcome;
import dev.topple.model.wire.WireLimits;
import dev.topple.pipeline.Output;
import dev.topple.pipeline.Pipeline;
import dev.topple.rules.DeleteRules;
import dev.topple.settings.ClusterSettings;
import dev.topple.settings.PatchFolders;
import dev.topple.settings.Plugins;
import dev.topple.settings.Setting;
import dev.topple.settings.Settings;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The settings of one run, and the parts that they describe. Each part is made when a command first needs it. */
final class Setup {
    final Settings settings;
    private final Supplier<LoadedModel> model;
    private final Supplier<DeleteRules> rules;

    Setup(Settings settings, CommonOptions options) {
        this.settings = settings;
        model = Suppliers.memoize(() -> ModelLoader.load(
                Stream.concat(settings.paths(Setting.MODELS).stream(), options.models.stream())
                        .toList(),
                options.noPatches
                        ? options.patches
                        : PatchFolders.of(settings, CommonOptions.shipped("patches"), options.patches)));
        rules = Suppliers.memoize(
                () -> new DeleteRules(model().model(), Plugins.load(settings.paths(Setting.PLUGINS))));
    }

    LoadedModel model() {
        return model.get();
    }

    DeleteRules rules() {
        return rules.get();
    }

    EngineSettings engine() {
        return new EngineSettings(
                settings.get(Setting.DELETE_MODE),
                settings.get(Setting.CASCADE),
                settings.get(Setting.STEP),
                settings.get(Setting.TOMBSTONE_AGE),
                settings.list(Setting.IGNORE));
    }

    WireLimits limits() {
        return new WireLimits(settings.get(Setting.MESSAGE_BYTES), settings.get(Setting.NESTING));
    }

    Pipeline pipeline(GraphState state, Output output) {
        return new Pipeline(new Engine(rules(), engine(), state), limits(), settings.get(Setting.SPLIT_WAIT), output);
    }

    Cluster cluster() {
        return ClusterSettings.of(settings);
    }

    /** Says which patches of the model folders failed. Atlas ships many that are skipped, so only {@code types} lists those. */
    void reportFailedPatches(Consumer<String> report) {
        model().patches().stream()
                .filter(patch -> patch.status() == PatchOutcome.Status.FAILED)
                .forEach(patch ->
                        report.accept("Patch " + patch.id() + " of " + patch.file() + " failed: " + patch.detail()));
        long skipped = model().patches().stream()
                .filter(patch -> patch.status() == PatchOutcome.Status.SKIPPED)
                .count();
        if (skipped > 0) {
            report.accept("Skipped " + skipped
                    + " of the models' patches, which are for other versions. 'topple types' lists them.");
        }
    }
}
