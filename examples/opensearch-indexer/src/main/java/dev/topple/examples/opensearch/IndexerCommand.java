package dev.topple.examples.opensearch;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.Reader;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command line. It runs until it is killed, which is safe at any moment. */
@Command(
        name = "opensearch-indexer",
        description = "Keeps an OpenSearch index equal to Topple's documents topic.",
        footer = "%nOPENSEARCH_USER and OPENSEARCH_PASSWORD turn on basic authentication.",
        showDefaultValues = true)
public final class IndexerCommand implements Callable<Integer> {
    @Option(names = "--bootstrap-servers", required = true, description = "Kafka's brokers.")
    String bootstrapServers;

    @Option(names = "--kafka-config", description = "A file of Kafka client properties.")
    @Nullable
    Path kafkaConfig;

    @Option(names = "--topic", defaultValue = "topple.documents", description = "The topic to follow.")
    String topic;

    @Option(names = "--opensearch", required = true, description = "OpenSearch's URL.")
    URI opensearch;

    @Option(names = "--index", defaultValue = "topple", description = "The index, which is created if need be.")
    String indexName;

    @Option(names = "--help", usageHelp = true, description = "Shows this text.")
    boolean help;

    public static void main(String[] args) {
        System.exit(commandLine().execute(args));
    }

    /** Ends on any failure with one line and status 1. */
    public static CommandLine commandLine() {
        return new CommandLine(new IndexerCommand()).setExecutionExceptionHandler((error, command, parsed) -> {
            command.getErr().println("Cannot index: " + describe(error));
            return 1;
        });
    }

    private static String describe(Throwable error) {
        if (error instanceof IndexException) {
            return String.valueOf(error.getMessage());
        }
        if (!(error instanceof KafkaException || error instanceof ExecutionException)) {
            return error.toString();
        }
        Throwable cause = error;
        while (cause.getCause() != null) {
            cause = cause.getCause();
        }
        return "Kafka's client failed (" + cause.getMessage() + "). Check --bootstrap-servers and --kafka-config.";
    }

    private Properties kafkaProperties() {
        Properties kafka = new Properties();
        if (kafkaConfig != null) {
            try (Reader in = Files.newBufferedReader(kafkaConfig)) {
                kafka.load(in);
            } catch (IOException e) {
                throw new IndexException(
                        kafkaConfig + " is missing, or is no readable file in UTF-8. Check --kafka-config.");
            }
        }
        kafka.put(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG, bootstrapServers);
        return kafka;
    }

    private TopicDescription describeTopic(Properties kafka) throws InterruptedException, ExecutionException {
        try (Admin admin = Admin.create(kafka)) {
            return requireNonNull(
                    admin.describeTopics(List.of(topic)).allTopicNames().get().get(topic));
        } catch (ExecutionException e) {
            if (e.getCause() instanceof UnknownTopicOrPartitionException) {
                throw new IndexException(
                        "the topic " + topic + " does not exist. Start Topple with 'topics.documents: on'"
                                + " and run 'topple republish', or name the topic with --topic.");
            }
            throw e;
        }
    }

    @Override
    public Integer call() throws IOException, InterruptedException, ExecutionException {
        Properties kafka = kafkaProperties();
        TopicDescription source = describeTopic(kafka);
        int partitions = source.partitions().size();
        OpenSearchClient client = new OpenSearchClient(
                opensearch, System.getenv("OPENSEARCH_USER"), System.getenv("OPENSEARCH_PASSWORD"));
        SearchIndex index = SearchIndex.open(client, indexName, topic + " " + source.topicId() + " " + partitions);

        // A group for each index that ever existed: a new index starts at the beginning, whatever its name.
        kafka.put(ConsumerConfig.GROUP_ID_CONFIG, "topple-indexer-" + index.uuid());
        kafka.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        kafka.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "false");
        // A topic that the broker made by itself would not be compacted.
        kafka.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, "false");
        kafka.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        try (var consumer = new KafkaConsumer<>(kafka, new StringDeserializer(), new ByteArrayDeserializer())) {
            Indexer indexer = new Indexer(consumer, topic, partitions, index);
            while (true) {
                indexer.step();
            }
        }
    }
}
