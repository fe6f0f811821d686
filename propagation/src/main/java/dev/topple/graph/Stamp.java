package dev.topple.graph;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.storage.Decoder;
import dev.topple.storage.Encoder;
import dev.topple.storage.Symbols;

/**
 * When and where something was last written.
 *
 * @param time the message's time, or 0 if it has none
 * @param origin its topic and partition
 * @param sequence its place among all the messages that the graph has taken
 */
public record Stamp(long time, String origin, long sequence) {
    public static Stamp read(Decoder in, Symbols symbols) {
        return new Stamp(in.number(), symbols.name(in.count()), in.number());
    }

    @CanIgnoreReturnValue
    public Encoder write(Encoder out, Symbols symbols) {
        return out.number(time).number(symbols.number(origin)).number(sequence);
    }
}
