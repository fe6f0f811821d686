package dev.topple.kafka;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Topple's own topics.
 *
 * @param documents null if that topic is off
 * @param replication null for three, or as many as there are brokers
 * @param partitions of the output topics
 * @param retention of the output topics and the commands; null for ever
 * @param journalRetention null for ever
 */
public record TopicSettings(
        String journal,
        String commands,
        String estates,
        String entities,
        String deletes,
        @Nullable String documents,
        String deadLetters,
        @Nullable Integer replication,
        int partitions,
        @Nullable Duration retention,
        @Nullable Duration journalRetention) {
    public List<String> outputs() {
        return Stream.of(entities, deletes, documents, deadLetters)
                .filter(Objects::nonNull)
                .toList();
    }

    public List<String> all() {
        return Stream.concat(Stream.of(journal, commands, estates), outputs().stream())
                .toList();
    }

    /** The same settings, with the output topics under another prefix. */
    public TopicSettings outputsUnder(String prefix) {
        return new TopicSettings(
                journal,
                commands,
                estates,
                prefix + "entities",
                prefix + "deletes",
                documents == null ? null : prefix + "documents",
                prefix + "dead-letters",
                replication,
                partitions,
                retention,
                journalRetention);
    }
}
