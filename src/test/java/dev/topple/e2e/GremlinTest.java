package dev.topple.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class GremlinTest {
    private static Cli query(String query) {
        Path examples = Path.of(System.getProperty("topple.home"), "examples", "sales");
        return Cli.run(List.of(
                "apply",
                examples.resolve("estate.jsonl").toString(),
                examples.resolve("drop.jsonl").toString(),
                "--gremlin",
                query));
    }

    @Test
    void queriesTheGraphThatALogBuilds() {
        assertThat(query("g.V().has('status', 'DELETED').count()").out()).isEqualTo("19\n");
        assertThat(query("g.V().hasLabel('hive_db').groupCount().by('status').next()")
                        .out())
                .contains("\"ACTIVE\":1", "\"DELETED\":1");
        assertThat(query("g.V().has('hive_db', 'name', 'sales')").out())
                .contains("\"qualifiedName\":\"sales@primary\"");
    }

    @Test
    void refusesWhatIsNoGremlinOrWouldChangeTheGraph() {
        assertThat(query("System.exit(3)"))
                .satisfies(
                        cli -> assertThat(cli.status()).isEqualTo(2),
                        cli -> assertThat(cli.err()).startsWith("Cannot read the Gremlin query"));
        assertThat(query("g.V().drop()").err()).startsWith("Cannot run the Gremlin query");
    }

    @Test
    void loadsNoTinkerPopUnlessItIsAskedFor() {
        try (ToppleProcess apply = new ToppleProcess(
                List.of("-verbose:class", "-XX:TieredStopAtLevel=1"),
                List.of("apply", System.getProperty("topple.home") + "/examples/sales/estate.jsonl"))) {
            assertThat(apply.awaitExit()).isZero();
            assertThat(apply.output())
                    .contains("dev.topple.cli.ApplyCommand")
                    .doesNotContain("org.apache.tinkerpop", "io.javalin");
        }
    }
}
