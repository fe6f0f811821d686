package dev.topple.model.wire;

/**
 * What a message may cost.
 *
 * @param messageBytes its size after inflating
 * @param nesting how deep its JSON may nest
 */
public record WireLimits(int messageBytes, int nesting) {
    public static final WireLimits DEFAULT = new WireLimits(64 << 20, 200);

    /** Hooks spend 12 bytes or more on a token. Denser JSON would take many times its size on the heap. */
    long tokens() {
        return Math.max(100_000, messageBytes / 8);
    }
}
