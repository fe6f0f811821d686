package dev.topple.recovery;

import dev.topple.model.entity.Guid;
import dev.topple.storage.Decoder;
import dev.topple.storage.Encoder;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How far a rebuild has come. It is part of the {@link Bookmark}, so whichever instance has the estate goes on with it.
 *
 * @param silentUntil the journal is applied in silence up to this offset
 * @param assumeToldBefore the events of records that were received before this time have expired from the output topic,
 *     and are taken to have been those of the replay; 0 if there is no need or no ground for that
 * @param rules the fingerprint of the rules that the replay began under
 * @param command the operator's command, if one asked for the rebuild
 * @param counts of the corrections so far
 */
public record RebuildState(
        Phase phase,
        long silentUntil,
        long assumeToldBefore,
        String rules,
        @Nullable Guid command,
        Map<String, Long> counts) {
    /** The steps of a rebuild, in their order. Each can be started over. These names are part of the stored format. */
    public enum Phase {
        /** Removes what an earlier rebuild may have left. */
        PREPARE,
        /** Notes the entities of the old graph, since consumers were told of those. */
        READ_OLD_GRAPH,
        ERASE_OLD_GRAPH,
        REPLAY,
        /** Lays the events that the output topic still has over those notes. */
        READ_EVENTS,
        KEEP_GUIDS,
        EMIT_DELETES,
        EMIT_WRITES,
        ERASE_NOTES;

        Phase next() {
            return Stream.of(values())
                    .filter(later -> later.compareTo(this) > 0)
                    .findFirst()
                    .orElseThrow();
        }

        /** Until the old graph is gone, the store may hold damaged records, which no checksum can cover. */
        boolean hasChecksum() {
            return compareTo(REPLAY) >= 0;
        }
    }

    RebuildState in(Phase next) {
        return new RebuildState(next, silentUntil, assumeToldBefore, rules, command, counts);
    }

    RebuildState silentUntil(long offset) {
        return new RebuildState(phase, offset, assumeToldBefore, rules, command, counts);
    }

    RebuildState under(String fingerprint) {
        return new RebuildState(phase, silentUntil, assumeToldBefore, fingerprint, command, counts);
    }

    RebuildState counting(String correction) {
        Map<String, Long> more = new TreeMap<>(counts);
        more.merge(correction, 1L, Long::sum);
        return new RebuildState(phase, silentUntil, assumeToldBefore, rules, command, more);
    }

    static RebuildState read(Decoder in) {
        Map<String, Long> counts = new TreeMap<>();
        for (int left = in.length(); left > 0; left--) {
            counts.put(in.text(), in.number());
        }
        return new RebuildState(
                in.constant(Phase.class), in.number(), in.number(), in.text(), in.optional(Decoder::guid), counts);
    }

    static void write(Encoder out, RebuildState state) {
        out.number(state.counts.size());
        state.counts.forEach((name, count) -> out.text(name).number(count));
        out.text(state.phase.name())
                .number(state.silentUntil)
                .number(state.assumeToldBefore)
                .text(state.rules)
                .optional(state.command, Encoder::guid);
    }
}
