package dev.topple.graph;

import java.util.Map;

/** What messages have said of an entity, and who said it first and last. */
public record Body(
        Map<String, Object> attributes,
        Map<String, Object> annotations,
        String createdBy,
        long createTime,
        String updatedBy,
        long updateTime) {
    /** That of a new shell. */
    public static final Body EMPTY = new Body(Map.of(), Map.of(), "", 0, "", 0);
}
