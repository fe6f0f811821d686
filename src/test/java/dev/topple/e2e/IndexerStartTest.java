package dev.topple.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.topple.examples.opensearch.IndexerCommand;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.junit.jupiter.api.Test;

/** What the example indexer says when it cannot start. It ends before it calls OpenSearch. */
class IndexerStartTest {
    @Test
    void saysHowToTurnItsTopicOn() throws IOException {
        assertThat(failure("--topic=off.documents"))
                .startsWith("Cannot index: the topic off.documents does not exist.")
                .contains("topics.documents: on");
    }

    @Test
    void namesAMissingFileOfKafkaSettings() throws IOException {
        assertThat(failure("--kafka-config=no-such.properties")).contains("no-such.properties is missing");
    }

    private static String failure(String option) throws IOException {
        StringWriter err = new StringWriter();
        try (ServerSocket opensearch = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            assertThat(IndexerCommand.commandLine()
                            .setErr(new PrintWriter(err, true))
                            .execute(
                                    "--bootstrap-servers=" + Kafka.address(),
                                    "--opensearch=http://localhost:" + opensearch.getLocalPort(),
                                    option))
                    .isOne();
        }
        assertThat(err.toString()).hasLineCount(1).doesNotContain("Exception");
        return err.toString();
    }
}
