package dev.topple.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.topple.fixtures.Hive;
import dev.topple.fixtures.Messages;
import java.util.HashSet;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AnyInstanceTest {
    @Test
    void answersForEveryEstateAndNeverTakesALostOneForEmpty() {
        try (Deployment topple = Operator.withToken(new Deployment(Kafka.address()))) {
            List<String> estates = List.of("east", "west");
            estates.forEach(estate -> topple.estate(estate, 1, topple.name + estate));
            ToppleProcess first = topple.start(Folders.fresh("data"));
            Operator ops = new Operator(first.awaitReady(), Operator.ADMIN);
            ToppleProcess second = topple.start(Folders.fresh("data"));
            second.awaitReady();
            await().atMost(ToppleProcess.PATIENCE)
                    .until(() -> new HashSet<>(ops.get("/status").findValuesAsText("owner")).size() == 2);
            for (String estate : estates) {
                topple.send(
                        topple.name + estate,
                        0,
                        Stream.of(Hive.database(estate), Hive.table(estate + ".t", "x"), Hive.database("both"))
                                .map(message -> Messages.json(message, 1_790_000_000_000L))
                                .toList());
            }
            await().atMost(ToppleProcess.PATIENCE)
                    .until(() -> ops.all("/entities?prefix=both&limit=1").size() == 2);

            for (String estate : estates) {
                String database = estate + "@primary";
                assertThat(ops.runs("explain", "hive_db", database)).contains("4 entities");
                assertThat(ops.tries("explain", "hive_bd", database, "--estate", estate)
                                .err())
                        .contains("Did you mean");
                assertThat(ops.get("/api/atlas/v2/entity/uniqueAttribute/type/hive_db?attr:qualifiedName=" + database)
                                .at("/entity/attributes/name")
                                .asText())
                        .isEqualTo(estate);
                String cascade = ops.json("delete", "hive_db", database, "--yes")
                        .get("cascade")
                        .asText();
                assertThat(ops.runs("explain", "--deleted", "hive_db", database))
                        .contains("by ops");
                assertThat(ops.runs("cascades", cascade)).contains("4 entities");
                assertThat(ops.runs("restore", cascade, "--dry-run")).contains("4 restored");
                assertThat(ops.runs("restore", cascade)).contains("4 restored");
            }
            assertThat(ops.all("/cascades?limit=1"))
                    .extracting(cascade -> cascade.get("estate").asText())
                    .containsExactly("west", "east");
            assertThat(ops.runs("republish")).isEqualTo("Done: 10 republished.\n");
            assertThat(ops.tries("delete", "hive_db", "both@primary", "--yes").err())
                    .contains("the estates [east, west] each have one");
            assertThat(ops.runs("delete", "hive_db", "both@primary", "--yes", "--estate", "west"))
                    .contains("1 deleted");

            second.close();
            assertThat(Http.send(ops.request("/plan?type=hive_db&name=nowhere")).statusCode())
                    .isEqualTo(503);
        }
    }
}
