package dev.topple.kafka;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.SetMultimap;
import dev.topple.model.wire.JsonObject;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The ids that each topic has had, and the rules that Topple has run under, as the estates topic has them. They tell
 * whether a topic still has its past, and whether a replay of the journal is sure to give what the service gave.
 *
 * <pre>{@code
 * {"topple": 2, "kind": "topic", "topic": "topple.journal", "id": "kJ3…"}
 * {"topple": 2, "kind": "rules", "fingerprint": "9f2…"}
 * {"topple": 2, "kind": "consent", "time": 1700000000000}
 * }</pre>
 */
public final class ClusterHistory {
    /** Stands for an id or for rules that went before, and were not noted. */
    public static final String UNKNOWN = "unknown";

    /** Long enough to start the service, and too short to cover a later loss that the operator has not seen. */
    private static final Duration CONSENT_LASTS = Duration.ofDays(1);

    private static final String TOPIC = "topic";
    private static final String RULES = "rules";
    private static final String CONSENT = "consent";

    private final EstatesTopic topic;
    private final SetMultimap<String, String> ids = LinkedHashMultimap.create();
    private final Set<String> rules = new HashSet<>();
    private long lastConsent;

    private ClusterHistory(EstatesTopic topic, ListMultimap<String, JsonObject> notes) {
        this.topic = topic;
        notes.get(TOPIC).forEach(note -> ids.put(note.text("topic"), note.text("id")));
        notes.get(RULES).forEach(note -> rules.add(note.text("fingerprint")));
        notes.get(CONSENT).forEach(note -> lastConsent = note.number("time", 0));
    }

    /** As it stands now. */
    public static ClusterHistory of(Cluster cluster) {
        EstatesTopic topic = new EstatesTopic(cluster);
        return new ClusterHistory(topic, topic.read());
    }

    /** For a cluster that has no estates topic yet. */
    public static ClusterHistory none(Cluster cluster) {
        return new ClusterHistory(new EstatesTopic(cluster), ImmutableListMultimap.of());
    }

    /** True before the first start, and for what release 0.1.0 left. */
    public boolean isEmpty() {
        return ids.isEmpty();
    }

    /** Oldest first. */
    public Set<String> idsOf(String name) {
        return Collections.unmodifiableSet(ids.get(name));
    }

    /** Whether the topic has been deleted and made again. */
    public boolean wasReplaced(String name) {
        return ids.get(name).size() > 1;
    }

    /** Notes the ids that are new. */
    public void noteIds(Map<String, String> byTopic) {
        topic.append(
                TOPIC,
                byTopic.entrySet().stream()
                        .filter(id -> ids.put(id.getKey(), id.getValue()))
                        .map(id -> ImmutableMap.of("topic", id.getKey(), "id", id.getValue()))
                        .toList());
    }

    public void noteRules(String fingerprint) {
        if (rules.add(fingerprint)) {
            topic.append(RULES, List.of(Map.of("fingerprint", fingerprint)));
        }
    }

    /** Whether every record of the journal has been applied under these rules. */
    public boolean hasOnlyRules(String fingerprint) {
        return rules.equals(Set.of(fingerprint));
    }

    /** Notes that an operator has agreed to a rebuild that may not give what consumers have. */
    public void noteConsent() {
        topic.append(CONSENT, List.of(Map.of("time", System.currentTimeMillis())));
    }

    public boolean hasConsent() {
        return System.currentTimeMillis() - lastConsent < CONSENT_LASTS.toMillis();
    }
}
