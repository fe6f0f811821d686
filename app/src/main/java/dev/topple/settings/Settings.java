package dev.topple.settings;

import com.google.common.base.Splitter;
import dev.topple.model.type.Spelling;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The values in force. Each source overrides those before it: the shipped file, the user's file, the environment, the command line. */
public final class Settings {
    private static final String COMMAND_LINE = "the command line";

    private final Map<String, Given> values = new LinkedHashMap<>();

    /** Fails on the first unknown key or unreadable value, whether or not the command needs it. */
    public Settings(List<Path> files, Map<String, String> environment, Map<String, String> options) {
        files.forEach(file -> addAll(SettingsFile.read(file)));
        addAll(Environment.read(environment));
        addAll(options.entrySet().stream()
                .map(option -> Given.flat(option.getKey(), option.getValue(), COMMAND_LINE))
                .toList());
        for (Setting<?> setting : Setting.all().values()) {
            Object unused = Setting.LISTS.contains(setting) ? list(setting) : get(setting);
        }
    }

    private void addAll(Collection<Given> source) {
        for (Given given : source) {
            if (!Setting.all().containsKey(given.key())
                    && Setting.FAMILIES.stream().noneMatch(given.key()::startsWith)) {
                throw new SettingsException("Cannot read " + given.where() + ": there is "
                        + Spelling.unknown("setting", given.key(), Setting.all().keySet()));
            }
            values.put(given.key(), given);
        }
    }

    public <T> T get(Setting<T> setting) {
        Given given = values.get(setting.key());
        return given == null
                ? setting.parser().apply(setting.fallback())
                : parse(setting.parser(), given, String.join(",", given.texts()));
    }

    public <T> List<T> list(Setting<T> setting) {
        Given given = values.get(setting.key());
        // A comma belongs to a regular expression.
        return given == null
                ? List.of()
                : (setting.equals(Setting.IGNORE) ? given.texts() : given.elements())
                        .stream()
                                .map(text -> parse(setting.parser(), given, text))
                                .toList();
    }

    /** Whether it was given for this one run, and not in a file or the environment. */
    public boolean isOnCommandLine(Setting<?> setting) {
        Given given = given(setting);
        return given != null && given.where().equals(COMMAND_LINE);
    }

    @Nullable
    Given given(Setting<?> setting) {
        return values.get(setting.key());
    }

    /** A relative path in a file starts from that file's folder. */
    public Path path(Setting<Path> setting) {
        return resolve(setting, get(setting));
    }

    public List<Path> paths(Setting<Path> setting) {
        return list(setting).stream().map(path -> resolve(setting, path)).toList();
    }

    private Path resolve(Setting<Path> setting, Path path) {
        Given given = values.get(setting.key());
        return given == null ? path : given.folder().resolve(path).normalize();
    }

    /** The keys under a prefix, without it, each with its text. */
    public Map<String, String> texts(String family) {
        return family(family, given -> String.join(",", given.texts()));
    }

    /** The keys under a prefix, without it, each with its list of names. */
    Map<String, List<String>> names(String family) {
        return family(
                family,
                given -> given.texts().stream()
                        .flatMap(Splitter.on(',').trimResults().omitEmptyStrings()::splitToStream)
                        .map(text -> parse(Parsers::name, given, text))
                        .toList());
    }

    private <T> Map<String, T> family(String prefix, Function<Given, T> reader) {
        Map<String, T> members = new LinkedHashMap<>();
        values.values().stream()
                .filter(given -> given.key().startsWith(prefix))
                .forEach(given -> members.put(given.key().substring(prefix.length()), reader.apply(given)));
        return members;
    }

    private static <T> T parse(Function<String, T> parser, Given given, String text) {
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException e) {
            throw new SettingsException(
                    "Cannot use '" + text + "' for " + given + ": expected " + e.getMessage() + ".");
        }
    }
}
