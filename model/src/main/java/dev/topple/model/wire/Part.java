package dev.topple.model.wire;

/**
 * A record whose {@code message} is Base64: a compressed envelope, or one slice of a split one.
 *
 * @param index from 0
 * @param spooled a hook that spools marks the outer record, not the envelope within
 */
public record Part(String messageId, int index, int count, boolean gzip, boolean spooled, String text) {}
