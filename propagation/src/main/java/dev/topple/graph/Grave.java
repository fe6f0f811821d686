package dev.topple.graph;

import dev.topple.model.entity.Guid;
import dev.topple.storage.Decoder;
import dev.topple.storage.Encoder;

/** Where the record of a deleted entity lies: its place among the members of a cascade. */
public record Grave(Guid cascade, int position) {
    public static Grave read(Decoder in) {
        return new Grave(in.guid(), in.count());
    }

    public static void write(Encoder out, Grave grave) {
        out.guid(grave.cascade).number(grave.position);
    }
}
