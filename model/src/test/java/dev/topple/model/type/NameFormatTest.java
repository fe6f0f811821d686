package dev.topple.model.type;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class NameFormatTest {
    private final NameFormat format = NameFormat.of("{schema}.{table}.{name}@{instance}");

    @Test
    void cutsAtTheFirstDotsAndTheLastAtSign() {
        assertThat(format.parse("s.t.a.b@c@i", Map.of()))
                .isEqualTo(Map.of("schema", "s", "table", "t", "name", "a.b@c", "instance", "i"));
    }

    @Test
    void matchesKnownSlotsAsText() {
        assertThat(format.parse("s.t.u.a@i", Map.of("table", "t.u")))
                .containsEntry("name", "a")
                .containsEntry("schema", "s");
    }

    @Test
    void givesNothingForANameThatDoesNotFit() {
        assertThat(format.parse("s.t@i", Map.of())).isNull();
        assertThat(format.parse("s.t.a@i", Map.of("schema", "other"))).isNull();
    }
}
