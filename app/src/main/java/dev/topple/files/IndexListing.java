package dev.topple.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableList;
import dev.topple.model.command.Document;
import dev.topple.model.wire.JsonValues;
import dev.topple.settings.SettingsException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/** Reads the documents of an index from CSV with a header, or from JSON Lines. Other columns and fields are passed over. */
public final class IndexListing {
    private static final ImmutableList<String> ID = ImmutableList.of("id", "guid");
    private static final ImmutableList<String> TYPE = ImmutableList.of("typeName", "type");
    private static final ImmutableList<String> NAME = ImmutableList.of("qualifiedName", "name");
    private static final CharMatcher BLANK = CharMatcher.whitespace();

    private IndexListing() {}

    /** With no delimiter, the file is JSON Lines. */
    public static void read(
            String file, InputStream standardInput, @Nullable Character delimiter, Consumer<Document> sink) {
        MessageFiles.check(List.of(file));
        ObjectReader format = delimiter == null
                ? JsonMapper.builder()
                        .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                        .build()
                        .readerFor(JsonNode.class)
                : CsvMapper.builder()
                        .enable(
                                CsvParser.Feature.SKIP_EMPTY_LINES,
                                CsvParser.Feature.TRIM_SPACES,
                                CsvParser.Feature.ALLOW_TRAILING_COMMA)
                        .disable(CsvParser.Feature.FAIL_ON_MISSING_HEADER_COLUMNS)
                        .build()
                        .readerFor(JsonNode.class)
                        .with(CsvSchema.emptySchema().withHeader().withColumnSeparator(delimiter));
        try (Reader text = new InputStreamReader(
                        BOMInputStream.builder()
                                .setInputStream(file.equals("-") ? standardInput : Files.newInputStream(Path.of(file)))
                                .get(),
                        UTF_8.newDecoder());
                MappingIterator<JsonNode> rows = format.readValues(text)) {
            for (int number = 1; rows.hasNextValue(); number++) {
                JsonNode row = rows.nextValue();
                if (!row.isObject()
                        || row.valueStream()
                                .anyMatch(value -> !value.isValueNode() || !BLANK.matchesAllOf(value.asText()))) {
                    String place = file + ": record " + number;
                    sink.accept(new Document(field(row, ID, place), field(row, TYPE, place), field(row, NAME, place)));
                }
            }
        } catch (JsonProcessingException e) {
            throw new SettingsException("Cannot read " + file + " as " + (delimiter == null ? "JSON Lines" : "CSV")
                    + ": " + JsonValues.describe(e) + ". For CSV, check --delimiter, and that the header comes first.");
        } catch (CharacterCodingException e) {
            throw new SettingsException("Cannot read " + file + ": it is not UTF-8. Save it as UTF-8.");
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + file + ": " + e.getMessage() + ".", e);
        }
    }

    /** To guess between {@code _id} and {@code id} could delete the wrong document. */
    private static Map.Entry<String, JsonNode> agreed(
            Map.Entry<String, JsonNode> one, Map.Entry<String, JsonNode> other, String place) {
        if (!one.getValue().equals(other.getValue())) {
            throw new SettingsException("Cannot read " + place + " has both '" + one.getKey() + "' and '"
                    + other.getKey() + "', which differ. Keep one of them.");
        }
        return one;
    }

    /** The first of the names that the row has, whatever its case, spaces and underscores. */
    private static String field(JsonNode row, List<String> names, String place) {
        return names.stream()
                .flatMap(name -> row
                        .propertyStream()
                        .filter(field -> Ascii.equalsIgnoreCase(
                                BLANK.or(CharMatcher.is('_')).removeFrom(field.getKey()), name))
                        .reduce((one, other) -> agreed(one, other, place))
                        .stream())
                .findFirst()
                .map(Map.Entry::getValue)
                .filter(value -> value.isTextual() || value.isIntegralNumber())
                .map(value -> BLANK.trimFrom(value.asText()))
                .filter(value -> !value.isEmpty())
                .orElseThrow(
                        () -> new SettingsException(
                                "Cannot read " + place + " has no '" + names.get(0)
                                        + "'. Each needs id, typeName and qualifiedName. For CSV, check --delimiter, and that the header comes first."));
    }
}
