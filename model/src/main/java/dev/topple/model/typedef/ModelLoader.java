package dev.topple.model.typedef;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import com.google.common.io.MoreFiles;
import com.google.common.io.Resources;
import dev.topple.model.type.EntityType;
import dev.topple.model.type.Model;
import dev.topple.model.wire.JsonValues;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Loads the built-in models, then model folders over them, then patches. */
public final class ModelLoader {
    private static final ImmutableList<String> BUILT_IN = ImmutableList.of("base", "storage", "hive", "trino");
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS, DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    private final Definitions definitions = new Definitions();
    private final List<PatchOutcome> outcomes = new ArrayList<>();

    private ModelLoader() {}

    /**
     * Loads and checks everything.
     *
     * @param modelFolders each in Atlas's layout. A patch in them that does not apply is only reported.
     * @param patchFolders a patch in them that does not apply is an error, because a rule would be silently off
     * @throws ModelException if a file, type or patch cannot be used
     */
    public static LoadedModel load(List<Path> modelFolders, List<Path> patchFolders) {
        ModelLoader loader = new ModelLoader();
        BUILT_IN.forEach(loader::addBuiltIn);
        List<String> namedTypes = loader.definitions.all(Category.ENTITY).stream()
                .map(Definition::name)
                .filter(name -> loader.definitions.lineage(name).stream()
                        .anyMatch(ancestor -> ancestor.name().equals("Referenceable")))
                .toList();
        for (Path folder : modelFolders) {
            entries(folder).stream()
                    .filter(entry -> Files.isDirectory(entry) && !entry.endsWith("patches"))
                    .forEach(loader::addModels);
            loader.addModels(folder);
        }
        for (Path folder : patchFolders) {
            for (PatchOutcome outcome : loader.addPatches(folder)) {
                if (!outcome.inEffect()) {
                    throw new ModelException("Cannot apply patch " + outcome.id() + " of "
                            + folder.resolve(outcome.file()) + ": " + outcome.detail());
                }
            }
        }
        Model model = new ModelCompiler(loader.definitions).compile();
        requireNames(model, namedTypes);
        return new LoadedModel(model, loader.definitions.all(), List.copyOf(loader.outcomes));
    }

    /** Hooks name these types' entities by qualified name. Without it, each message would make a new one, and no drop would find any. */
    private static void requireNames(Model model, List<String> namedTypes) {
        List<String> nameless = namedTypes.stream()
                .filter(name -> {
                    EntityType type = model.find(name);
                    return type == null || !EntityType.QUALIFIED_NAME.equals(type.nameAttribute());
                })
                .toList();
        if (!nameless.isEmpty()) {
            throw new ModelException(
                    "Cannot load the models: they take the unique attribute 'qualifiedName' away from "
                            + String.join(", ", nameless)
                            + ". Leave out the definition or patch that replaces such a type or its supertype, or give that 'Referenceable' as a supertype.");
        }
    }

    private void addBuiltIn(String name) {
        try (InputStream in =
                Resources.getResource(ModelLoader.class, name + ".json").openStream()) {
            definitions.addAll(JSON.readTree(in));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void addModels(Path folder) {
        eachFile(folder, (file, json) -> definitions.addAll(json));
        if (Files.isDirectory(folder.resolve("patches"))) {
            addPatches(folder.resolve("patches"));
        }
    }

    private List<PatchOutcome> addPatches(Path folder) {
        int before = outcomes.size();
        Patcher patcher = new Patcher(definitions);
        eachFile(folder, (file, json) -> {
            if (!json.hasNonNull("patches")) {
                throw new ModelException("it has no list named 'patches'.");
            }
            List<ObjectNode> patches = Fields.objects(json, "patches");
            for (int i = 0; i < patches.size(); i++) {
                outcomes.add(patcher.apply(file.getFileName().toString(), i, patches.get(i)));
            }
        });
        return outcomes.subList(before, outcomes.size());
    }

    private static void eachFile(Path folder, BiConsumer<Path, JsonNode> reader) {
        for (Path file : entries(folder)) {
            if (!MoreFiles.getFileExtension(file).equalsIgnoreCase("json")) {
                continue;
            }
            try {
                if (!(JSON.readTree(file.toFile()) instanceof ObjectNode json)) {
                    throw new ModelException("it must hold one JSON object.");
                }
                reader.accept(file, json);
            } catch (JsonProcessingException e) {
                throw new ModelException("Cannot read " + file + ": " + JsonValues.describe(e), e);
            } catch (IOException | ModelException e) {
                throw new ModelException("Cannot read " + file + ": " + e.getMessage(), e);
            }
        }
    }

    /** In name order, and without the hidden entries that editors and Kubernetes leave. */
    private static List<Path> entries(Path folder) {
        if (!Files.isDirectory(folder)) {
            throw new ModelException("Cannot read " + folder + ": no such folder.");
        }
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.filter(entry -> !entry.getFileName().toString().startsWith("."))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new ModelException("Cannot read " + folder + ": " + e, e);
        }
    }
}
