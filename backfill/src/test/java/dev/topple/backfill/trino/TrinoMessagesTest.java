package dev.topple.backfill.trino;

import static org.assertj.core.api.Assertions.assertThat;

import dev.topple.backfill.QualifiedNames;
import dev.topple.backfill.Reading;
import dev.topple.model.hook.HookMessage;
import java.util.List;
import org.junit.jupiter.api.Test;

class TrinoMessagesTest {
    @Test
    void forAFileTheColumnsNameTheirTableAndTheTableListsNone() {
        HookMessage.Upsert message = TrinoMessages.withoutColumnList(new TrinoMessages(
                        new QualifiedNames("t1"), "lake", null)
                .table("d", "t", "BASE TABLE", List.of(new TrinoMessages.Column("t", "a", 1, "date", null, true))));

        assertThat(message.entities()).extracting(Reading::name).containsExactly("lake.d.t@t1", "lake.d.t.a@t1");
        assertThat(message.entities().get(0).relationships()).containsOnlyKeys("trinoschema");
        assertThat(Reading.targets(message.entities().get(1), "table")).containsExactly("lake.d.t@t1");
        assertThat(message.referred()).isEmpty();
    }
}
