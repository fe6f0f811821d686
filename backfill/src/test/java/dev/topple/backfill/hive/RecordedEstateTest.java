package dev.topple.backfill.hive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Sets;
import dev.topple.backfill.Reading;
import dev.topple.model.hook.Draft;
import dev.topple.model.hook.HookMessage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Compares a backfill from a real metastore with what the real hook sent while that metastore was filled. */
@Tag("sources")
class RecordedEstateTest {
    private static final Path ESTATE = Path.of(System.getProperty("topple.home"), "../shared/cases/hive/estate-a");

    @Test
    void saysWhatTheHookLastSaid() throws Exception {
        assumeTrue(Files.isDirectory(ESTATE), "The recording is not beside the project.");
        Map<String, Draft> hook = new HashMap<>();
        for (String line : Files.readAllLines(ESTATE.resolve("hook.jsonl"))) {
            if (Reading.parse(line.getBytes(UTF_8)) instanceof HookMessage.Upsert upsert) {
                Reading.drafts(upsert).forEach(draft -> hook.put(id(draft), draft));
            }
        }
        Reading reading;
        try (var metastore = new TestMetastore(TestMetastore.Server.POSTGRES)) {
            metastore.execute(Files.readString(ESTATE.resolve("metastore.sql")));
            reading = Reading.of(
                    metastore.source(new HiveSettings("primary", Set.of(), HiveSettings.Paging.RANGE, 7, 3)));
        }

        JsonNode live = new ObjectMapper()
                .readTree(ESTATE.resolve("expect.json").toFile())
                .at("/0/live");
        assertThat(reading.drafts().stream()
                        .filter(draft -> !draft.typeName().equals("hive_storagedesc"))
                        .map(RecordedEstateTest::id))
                .containsExactlyInAnyOrderElementsOf(
                        live.valueStream().map(JsonNode::asText).toList());
        List<String> differences = new ArrayList<>();
        for (Draft draft : reading.drafts()) {
            Draft sent = hook.get(id(draft));
            for (String name :
                    Sets.union(draft.attributes().keySet(), sent.attributes().keySet())) {
                if (!Objects.equals(
                        draft.attributes().get(name), sent.attributes().get(name))) {
                    differences.add(Reading.name(draft) + " " + name
                            + (draft.attributes().containsKey(name) ? "" : " omitted"));
                }
            }
            for (String end : Sets.union(
                    draft.relationships().keySet(), sent.relationships().keySet())) {
                assertThat(Reading.targets(draft, end))
                        .as("%s of %s", end, id(draft))
                        .isEqualTo(Reading.targets(sent, end));
            }
        }
        // Hive changed the statistics in these two tables' parameters after the hook's last message about them.
        assertThat(differences)
                .containsExactlyInAnyOrder(
                        "s09_raw.orders@primary parameters",
                        "s09_raw.prices@primary parameters",
                        "s09_raw.v_payments@primary aliases omitted");
    }

    private static String id(Draft draft) {
        return draft.typeName() + " " + Reading.name(draft);
    }
}
