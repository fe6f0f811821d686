package dev.topple.model.entity;

/** Where a record was read. A file counts as a topic with one partition. */
public record Source(String topic, int partition, long offset) {
    @Override
    public String toString() {
        return topic + "-" + partition + "@" + offset;
    }
}
