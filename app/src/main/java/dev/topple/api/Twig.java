package dev.topple.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One entity of a {@link Tree}. A tree may have a million, so this is a {@link Hop} in a third of the memory. */
final class Twig {
    static final Comparator<Twig> BY_GUID =
            (a, b) -> Arrays.compareUnsigned(a.text, 0, a.nameStart, b.text, 0, b.nameStart);
    static final Comparator<Twig> BY_NAME =
            (a, b) -> Arrays.compareUnsigned(a.text, a.nameStart, a.text.length, b.text, b.nameStart, b.text.length);

    /** This object, its array's header and padding, and the references to it. */
    private static final int BYTES = 72;
    /** A run, its list, and its parent's references to it. */
    private static final int BYTES_PER_RUN = 88;

    /** What many twigs have in common, and share. */
    record Kind(String typeName, String rule, @Nullable String via) {}

    /** The children of one type, by name. The size counts them and all below them. */
    record Run(String typeName, int size, List<Twig> twigs) {}

    final Kind kind;
    final List<Run> runs;
    /** It and all below it. */
    final int size;

    /** The guid and then the name, in UTF-8. */
    private final byte[] text;

    private final int nameStart;
    private @Nullable Twig parent;

    Twig(String guid, String name, Kind kind, List<Run> runs) {
        byte[] guidBytes = guid.getBytes(UTF_8);
        text = Bytes.concat(guidBytes, name.getBytes(UTF_8));
        nameStart = guidBytes.length;
        this.kind = kind;
        this.runs = runs;
        int below = 0;
        for (Run run : runs) {
            below += run.size();
            run.twigs().forEach(child -> child.parent = this);
        }
        size = 1 + below;
    }

    /** Stands for an entity of which only the guid is known. */
    static Twig unknown(String guid, List<Run> runs) {
        return new Twig(guid, "", new Kind("", "", null), runs);
    }

    /** About what it takes on the heap, without its children. */
    int bytes() {
        return BYTES + text.length + BYTES_PER_RUN * runs.size();
    }

    Hop hop() {
        return new Hop(
                guid(),
                kind.typeName(),
                new String(text, nameStart, text.length - nameStart, UTF_8),
                kind.rule(),
                kind.via(),
                parent == null ? null : parent.guid());
    }

    private String guid() {
        return new String(text, 0, nameStart, UTF_8);
    }
}
