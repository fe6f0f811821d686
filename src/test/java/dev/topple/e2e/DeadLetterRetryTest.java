package dev.topple.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import dev.topple.fixtures.Messages;
import dev.topple.model.wire.HookWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeadLetterRetryTest {
    @Test
    void appliesLettersAndSplitMessagesOnceTheirModelIsThere(@TempDir Path models) throws IOException {
        try (Deployment topple = Operator.withToken(new Deployment()).set("topics.partitions", 2)) {
            Path data = Folders.fresh("data");
            ToppleProcess first = topple.start(data);
            Operator ops = new Operator(first.awaitReady(), Operator.ADMIN);
            String noise =
                    new Random(1).ints(500).mapToObj(Integer::toHexString).collect(joining());
            List<byte[]> parts = HookWriter.records(
                    Messages.json(
                            Messages.upsert(Messages.entity("gadget", "split", "noise", noise)),
                            System.currentTimeMillis()),
                    1500);
            assertThat(parts).hasSizeGreaterThan(2);
            topple.send(topple.hookTopic(), 0, parts);
            topple.send(Messages.upsert(Messages.entity("gadget", "plain")));
            topple.send(topple.hookTopic(), 0, List.of("\u001b[2J<b>".getBytes(UTF_8)));
            topple.settle();

            List<JsonNode> letters = ops.all("/dead-letters?limit=1");
            assertThat(letters)
                    .extracting(letter -> letter.get("reason").asText())
                    .containsExactlyInAnyOrder("UNKNOWN_TYPE", "UNKNOWN_TYPE", "MALFORMED_JSON");
            assertThat(ops.runs("dead-letters", "list")).contains("gadget").doesNotContain("\u001b");
            String split = letters.stream()
                    .filter(letter -> letter.at("/source/offset").asInt() == parts.size() - 1)
                    .findFirst()
                    .orElseThrow()
                    .get("id")
                    .asText();
            assertThat(ops.get("/dead-letters/" + split).get("value").asText())
                    .isEqualTo(new String(Iterables.getLast(parts), UTF_8));
            Cli tooSoon = ops.tries("dead-letters", "retry", split);
            assertThat(tooSoon.status()).isEqualTo(1);
            assertThat(tooSoon.out()).contains("1 sent, 1 refused again", "UNKNOWN_TYPE");

            assertThat(first.stop()).isZero();
            assertThat(first.output()).doesNotContain(Operator.ADMIN);
            Files.writeString(
                    models.resolve("gadget.json"),
                    "{\"entityDefs\": [{\"name\": \"gadget\", \"superTypes\": [\"Referenceable\"]}]}");
            ops = new Operator(topple.set("models", models).start(data).awaitReady(), Operator.ADMIN);

            assertThat(ops.runs("dead-letters", "retry", "--all", "--reason", "UNKNOWN_TYPE"))
                    .isEqualTo("Done: 2 sent, 0 refused again.\n");
            assertThat(Event.index(topple.settle())).containsExactly("gadget plain", "gadget split");
        }
    }
}
