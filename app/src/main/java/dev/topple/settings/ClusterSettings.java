package dev.topple.settings;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import dev.topple.kafka.Cluster;
import dev.topple.kafka.Estate;
import dev.topple.kafka.TopicSettings;
import dev.topple.model.type.Spelling;
import dev.topple.stream.StreamsProperties;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.streams.StreamsConfig;

/** Makes a {@link Cluster} from the settings, and refuses what would be unsafe. */
public final class ClusterSettings {
    private static final ImmutableList<String> ATLAS_TOPICS = ImmutableList.of("ATLAS_HOOK", "ATLAS_ENTITIES");
    private static final Pattern CLIENT_PREFIX =
            Pattern.compile("^((main|restore|global)\\.consumer|consumer|producer|admin)\\.");

    private ClusterSettings() {}

    /** Without {@code bootstrapServers}, it is the embedded broker on its port. */
    public static Cluster of(Settings settings) {
        List<Estate> estates = estates(settings);
        Cluster cluster = new Cluster(
                settings.get(Setting.BOOTSTRAP_SERVERS).orElse("127.0.0.1:" + settings.get(Setting.KAFKA_PORT)),
                settings.get(Setting.APPLICATION_ID),
                properties(settings),
                topics(settings),
                estates);
        checkOutputs(cluster, cluster.topics().all());
        Set<String> seen = new HashSet<>();
        Stream.concat(cluster.hookTopics().stream(), cluster.topics().all().stream())
                .filter(topic -> !seen.add(topic))
                .findFirst()
                .ifPresent(topic -> {
                    throw new SettingsException("Cannot use the topic " + topic
                            + " twice. Give each estate and each output topics of its own.");
                });
        return cluster;
    }

    /** Atlas reads the hook topics, and Ranger acts on what it reads in ATLAS_ENTITIES. */
    public static void checkOutputs(Cluster cluster, List<String> topics) {
        for (String topic : topics) {
            if (ATLAS_TOPICS.contains(topic) || cluster.hookTopics().contains(topic)) {
                throw new SettingsException("Cannot write to " + topic
                        + ": Atlas or Ranger would act on it. Choose a topic of Topple's own.");
            }
        }
    }

    private static List<Estate> estates(Settings settings) {
        List<Estate> estates = settings.names(Setting.ESTATES).entrySet().stream()
                .map(estate -> new Estate(estate.getKey(), estate.getValue()))
                .toList();
        for (Estate estate : estates) {
            if (!estate.name().matches("[a-zA-Z0-9_-]{1,100}")) {
                throw new SettingsException("Cannot name an estate '" + estate.name()
                        + "'. Write 'estates.NAME: [TOPIC, ...]', with a name of letters, digits, '_' and '-'.");
            }
        }
        if (!estates.isEmpty()
                && estates.stream().allMatch(estate -> estate.hookTopics().isEmpty())) {
            throw new SettingsException("Cannot run with no hook topic. List one under an estate.");
        }
        return estates.isEmpty() ? List.of(new Estate("default", List.of("ATLAS_HOOK"))) : estates;
    }

    private static TopicSettings topics(Settings settings) {
        String prefix = settings.get(Setting.TOPIC_PREFIX);
        String documents = switch (Ascii.toLowerCase(settings.get(Setting.DOCUMENTS_TOPIC))) {
            case "off", "false", "no" -> null;
            case "on", "true", "yes", "auto" -> prefix + "documents";
            default -> settings.get(Setting.DOCUMENTS_TOPIC);
        };
        return new TopicSettings(
                prefix + "journal",
                prefix + "commands",
                prefix + "estates",
                settings.get(Setting.ENTITIES_TOPIC).orElse(prefix + "entities"),
                settings.get(Setting.DELETES_TOPIC).orElse(prefix + "deletes"),
                documents,
                settings.get(Setting.DEAD_LETTERS_TOPIC).orElse(prefix + "dead-letters"),
                settings.get(Setting.REPLICATION).orElse(null),
                settings.get(Setting.PARTITIONS),
                settings.get(Setting.RETENTION).orElse(null),
                settings.get(Setting.JOURNAL_RETENTION).orElse(null));
    }

    /** Any key passes, since login modules and interceptors have their own, unless it is reserved or a slip for a known one. */
    private static Map<String, String> properties(Settings settings) {
        Map<String, String> properties = settings.texts(Setting.KAFKA);
        for (String key : properties.keySet()) {
            String plain = CLIENT_PREFIX.matcher(key).replaceFirst("");
            Set<String> known = Stream.of(
                            StreamsConfig.configDef().names(),
                            ProducerConfig.configNames(),
                            ConsumerConfig.configNames(),
                            AdminClientConfig.configNames())
                    .flatMap(Set::stream)
                    .collect(toSet());
            if (plain.equals(StreamsConfig.BOOTSTRAP_SERVERS_CONFIG)) {
                throw new SettingsException("Cannot set kafka." + key + ". Set bootstrapServers instead.");
            }
            if (StreamsProperties.RESERVED.contains(plain)) {
                throw new SettingsException(
                        "Cannot set kafka." + key + ": Topple's guarantees rest on its own value. Remove it.");
            }
            if (!known.contains(plain) && Spelling.closest(plain, known, 2).isPresent()) {
                throw new SettingsException(
                        "Cannot set kafka." + key + ": Kafka has " + Spelling.unknown("setting", plain, known));
            }
        }
        return properties;
    }
}
