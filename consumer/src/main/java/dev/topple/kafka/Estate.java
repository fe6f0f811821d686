package dev.topple.kafka;

import java.util.List;

/** Hook topics whose entities link to each other. It has one partition of the journal, and one graph. */
public record Estate(String name, List<String> hookTopics) {}
