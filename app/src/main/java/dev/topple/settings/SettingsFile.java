package dev.topple.settings;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.google.common.base.Throwables;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/** Flattens a YAML file into dotted keys. Every value stays the text that was typed, so {@code 010} and {@code no} mean what they say. */
final class SettingsFile {
    private final Path file;
    private final Map<String, Given> values = new LinkedHashMap<>();

    private SettingsFile(Path file) {
        this.file = file;
    }

    static Collection<Given> read(Path file) {
        SettingsFile reader = new SettingsFile(file);
        try (JsonParser parser = new YAMLFactory().createParser(Files.newBufferedReader(file))) {
            for (JsonToken first = parser.nextToken(); first != null; first = parser.nextToken()) {
                if (first == JsonToken.START_OBJECT) {
                    reader.readMapping(parser, "");
                } else if (first != JsonToken.VALUE_NULL && !parser.getText().isEmpty()) {
                    throw reader.problem(parser, "expected lines such as 'key: value'");
                }
            }
        } catch (NoSuchFileException e) {
            throw new SettingsException("Cannot read " + file + ": no such file.");
        } catch (IOException e) {
            // The parser's own message quotes the line, which may hold a password.
            String cause = e.getCause() instanceof MarkedYAMLException yaml
                    ? "line " + (yaml.getProblemMark().getLine() + 1) + ": " + yaml.getProblem()
                    : Throwables.getRootCause(e) instanceof CharacterCodingException
                            ? "it is not UTF-8. Save it as UTF-8"
                            : Throwables.getRootCause(e).toString();
            throw new SettingsException("Cannot read " + file + ": " + cause + ".");
        }
        return reader.values.values();
    }

    private void readMapping(JsonParser parser, String prefix) throws IOException {
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            String key = prefix + parser.currentName();
            JsonToken token = parser.nextToken();
            if (token == JsonToken.START_OBJECT) {
                readMapping(parser, key + ".");
                continue;
            }
            List<String> texts = new ArrayList<>();
            if (token == JsonToken.START_ARRAY) {
                while (parser.nextToken().isScalarValue()) {
                    texts.add(parser.getText());
                }
                if (parser.currentToken() != JsonToken.END_ARRAY) {
                    throw problem(parser, "'" + key + "' takes plain values only");
                }
            } else if (token == JsonToken.VALUE_NULL || parser.getText().isEmpty()) {
                continue;
            } else {
                texts.add(parser.getText());
            }
            if (values.put(
                            key,
                            new Given(
                                    key,
                                    texts,
                                    file.toString(),
                                    requireNonNull(file.toAbsolutePath().getParent()),
                                    false))
                    != null) {
                throw problem(parser, "'" + key + "' is given twice");
            }
        }
    }

    private SettingsException problem(JsonParser parser, String what) {
        return new SettingsException("Cannot read " + file + ": line "
                + parser.currentTokenLocation().getLineNr() + ": " + what + ".");
    }
}
