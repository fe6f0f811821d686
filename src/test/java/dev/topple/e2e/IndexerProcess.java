package dev.topple.e2e;

import static java.util.stream.Collectors.toSet;

import dev.topple.examples.opensearch.IndexerCommand;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;

/** The example indexer in a JVM of its own, writing to the OpenSearch at {@code TOPPLE_OPENSEARCH_URL}. Closing it is kill -9. */
final class IndexerProcess implements AutoCloseable {
    static final String OPENSEARCH = System.getenv("TOPPLE_OPENSEARCH_URL");

    private final String index;
    private final Process process;

    IndexerProcess(String topic, String index) throws IOException {
        this.index = index;
        process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        IndexerCommand.class.getName(),
                        "--bootstrap-servers=" + Kafka.address(),
                        "--opensearch=" + OPENSEARCH,
                        "--topic=" + topic,
                        "--index=" + index)
                .redirectErrorStream(true)
                .redirectOutput(Folders.fresh("indexer").resolve("output.txt").toFile())
                .start();
    }

    /** Each as {@code GUID TYPE NAME}. */
    Set<String> documents() {
        return Operator.parse(Http.get(OPENSEARCH + "/" + index + "/_search?size=10000")
                        .body())
                .at("/hits/hits")
                .valueStream()
                .map(hit -> String.join(
                        " ",
                        hit.get("_id").asText(),
                        hit.at("/_source/typeName").asText(),
                        hit.at("/_source/qualifiedName").asText()))
                .collect(toSet());
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
