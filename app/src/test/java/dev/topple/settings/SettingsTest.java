package dev.topple.settings;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    @TempDir
    Path folder;

    @Test
    void theManualListsEveryKeyWithItsDefault() throws IOException {
        String page = Files.readString(Path.of(System.getProperty("topple.home"), "docs", "settings.md"));
        Map<String, String> documented = Pattern.compile("(?m)^\\| `([\\w.]+)` \\| (?:`(.*?)` )?\\|")
                .matcher(page)
                .results()
                .collect(toMap(row -> row.group(1), row -> requireNonNullElse(row.group(2), "")));

        Map<String, String> expected = new HashMap<>(Maps.transformValues(Setting.all(), Setting::fallback));
        expected.putAll(Map.of("kafka.KEY", "", "estates.NAME", "", "http.tokens.NAME", ""));
        assertThat(documented).isEqualTo(expected);
    }

    @Test
    void laterSourcesOverrideEarlierOnes() throws IOException {
        Settings settings = new Settings(
                List.of(file("limits:\n  cascade: 1\n  step: 1\n  nesting: 11\n")),
                Map.of("TOPPLE_LIMITS_CASCADE", "2", "TOPPLE_LIMITS_STEP", "2"),
                Map.of("limits.step", "3"));

        assertThat(List.of(settings.get(Setting.NESTING), settings.get(Setting.CASCADE), settings.get(Setting.STEP)))
                .containsExactly(11, 2, 3);
    }

    @Test
    void readsAFileAsWindowsSavesItAndKeepsValuesAsTyped() throws IOException {
        Settings settings = read(
                "\uFEFF# größe\r\n\r\nmodels: [типы, /abs]\r\nignore: ['a{1,2}']\r\nkafka:\r\n  ssl.key.password: 0123\r\n  ssl.keystore.password: no\r\n  ssl.truststore.password: null\r\n");

        assertThat(settings.paths(Setting.MODELS)).containsExactly(folder.resolve("типы"), Path.of("/abs"));
        assertThat(settings.list(Setting.IGNORE)).extracting(Pattern::pattern).containsExactly("a{1,2}");
        assertThat(settings.texts(Setting.KAFKA))
                .isEqualTo(Map.of("ssl.key.password", "0123", "ssl.keystore.password", "no"));
    }

    @Test
    void anEmptyListReplacesAnEarlierOne() throws IOException {
        assertThat(new Settings(List.of(file("patches: [a]"), file("patches: []")), Map.of(), Map.of())
                        .paths(Setting.PATCHES))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            deleteMod: hard                          | Did you mean 'deleteMode'?
            deleteMode: gentle                       | expected one of [soft, hard]
            limits: {splitWait: 15}                  | expected a time such as
            {dataDir: a, dataDir: b}                 | 'dataDir' is given twice
            topics: {entities: ATLAS_ENTITIES}       | Atlas or Ranger would act on it
            {estates: {a: [H]}, topics.deletes: H}   | Cannot write to H
            estates: {a: [H], b: [H]}                | Cannot use the topic H twice
            kafka: {consumer.isolation.level: x}     | guarantees rest on its own value
            kafka: {security.protocl: SSL}           | Did you mean 'security.protocol'?
            """)
    void namesWhatIsWrong(String yaml, String message) {
        assertThatThrownBy(() -> ClusterSettings.of(read(yaml)))
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aSyntaxErrorGivesItsLineButNotThePasswordOnIt() {
        assertThatThrownBy(() -> read("kafka:\n  ssl.key.password: hunter2: x\n"))
                .hasMessageContaining("line 2")
                .message()
                .doesNotContain("hunter2");
    }

    @Test
    void aMisspeltVariableIsAnErrorButThoseOfKubernetesAreNot() {
        assertThatThrownBy(() -> new Settings(List.of(), Map.of("TOPPLE_DELETEMODE", "hard"), Map.of()))
                .hasMessageContaining("Did you mean 'TOPPLE_DELETE_MODE'?");
        assertThat(new Settings(List.of(), Map.of("TOPPLE_PORT", "tcp://x", "TOPPLE_SERVICE_HOST", "x"), Map.of())
                        .get(Setting.HTTP_PORT))
                .isEqualTo(21080);
    }

    private Settings read(String yaml) throws IOException {
        return new Settings(List.of(file(yaml)), Map.of(), Map.of());
    }

    private Path file(String yaml) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "settings", ".yaml"), yaml);
    }
}
