package dev.topple.model.wire;

/**
 * What a message may cost.
 *
 * @param messageBytes its size after inflating
 * @param nesting how deep its JSON may nest
 */
public record WireLimits(int messageBytes, int nesting) {
    public static final WireLimits DEFAULT = new WireLimits(64 << 20, 200);

    /**
     * What a parsed message may take on the heap. A hook's takes about six times its size, and JSON that is all braces
     * thirty.
     */
    long parsedBytes() {
        return 8L * messageBytes + (32 << 20);
    }
}
