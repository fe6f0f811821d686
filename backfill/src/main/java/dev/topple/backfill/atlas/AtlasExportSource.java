package dev.topple.backfill.atlas;

import com.google.common.graph.Traverser;
import dev.topple.backfill.BackfillException;
import dev.topple.backfill.BackfillSource;
import dev.topple.backfill.Coverage;
import dev.topple.model.hook.HookMessage;
import dev.topple.model.hook.Refusal;
import dev.topple.model.type.Model;
import dev.topple.model.wire.WireLimits;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Reads the live entities of an Atlas export, one message for each entry, under Atlas's own guids. A reference has the
 * guid and the name if the archive holds its target, and the name alone if not. An entry that cannot be read fails only
 * itself. An export is a selection, so it covers no scope and can never justify a prune.
 */
public final class AtlasExportSource implements BackfillSource {
    private interface Reading<T> {
        T from(ExportArchive archive) throws IOException;
    }

    private final Path file;
    private final Model model;
    private final WireLimits limits;

    public AtlasExportSource(Path file, Model model, WireLimits limits) {
        this.file = file;
        this.model = model;
        this.limits = limits;
    }

    /** When Atlas made the export: the time to stamp its messages with. */
    public Instant time() {
        return open(ExportArchive::time);
    }

    @Override
    public Coverage read(Consumer<HookMessage.Upsert> sink) {
        return open(archive -> read(archive, sink));
    }

    private Coverage read(ExportArchive archive, Consumer<HookMessage.Upsert> sink) throws IOException {
        Coverage.Builder coverage = new Coverage.Builder();
        String fault = archive.fault();
        if (fault != null) {
            coverage.failed("Cannot read all that was asked of Atlas: the export ended with status " + fault + ".");
        }
        Set<String> order = archive.order();
        Map<String, String> failures = new LinkedHashMap<>();
        ExportIndex index = new ExportIndex(model);
        eachEntry(archive, order, failures, index::add);
        index.findOrphans();

        Map<String, List<String>> needs = new HashMap<>();
        eachEntry(
                archive,
                order,
                failures,
                (entry, entities) ->
                        needs.put(entry, List.copyOf(new EntryTranslator(model, index, entities).needs())));

        boolean sentAny = false;
        Set<String> unknownTypes = new TreeSet<>();
        for (String entry : Traverser.<String>forGraph(each -> needs.getOrDefault(each, List.of()))
                .depthFirstPostOrder(order)) {
            if (!failures.containsKey(entry)) {
                EntryTranslator translated = new EntryTranslator(model, index, archive.entities(entry));
                translated.omissions().forEach(coverage::omitted);
                unknownTypes.addAll(translated.unknownTypes());
                if (!translated.message().entities().isEmpty()) {
                    sink.accept(translated.message());
                    sentAny = true;
                }
            }
        }
        if (!sentAny && !unknownTypes.isEmpty()) {
            coverage.failed("Cannot import anything: the model lacks the types " + unknownTypes
                    + ". Add their definitions to the setting 'models'.");
        }
        failures.values().forEach(coverage::failed);
        return coverage.build();
    }

    private static void eachEntry(
            ExportArchive archive,
            Set<String> entries,
            Map<String, String> failures,
            BiConsumer<String, List<ExportedEntity>> action) {
        for (String entry : entries) {
            try {
                action.accept(entry, archive.entities(entry));
            } catch (IOException | Refusal e) {
                failures.putIfAbsent(entry, "Cannot read entity " + entry + ": " + e.getMessage());
            }
        }
    }

    private <T> T open(Reading<T> reading) {
        try (ExportArchive archive = new ExportArchive(file, limits)) {
            return reading.from(archive);
        } catch (NoSuchFileException e) {
            throw new BackfillException("Cannot read " + file + ": there is no such file.", e);
        } catch (IOException e) {
            throw new BackfillException("Cannot read " + file + " as an Atlas export: " + e.getMessage(), e);
        }
    }
}
