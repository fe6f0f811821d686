package dev.topple.operation;

import dev.topple.graph.GraphState;
import dev.topple.model.entity.Guid;
import dev.topple.storage.Decoder;
import dev.topple.storage.Encoder;
import dev.topple.storage.Rows;
import dev.topple.storage.Space;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Stores results, so that a caller learns the real outcome and a command that is sent twice is done once.
 *
 * <pre>COMMAND_RESULTS + id    action | status | steps | counts | notes | refusal? | cascade? | cursor</pre>
 */
public final class CommandResults {
    private final Rows rows;

    public CommandResults(GraphState state) {
        rows = state.rows();
    }

    public @Nullable CommandResult get(Guid id) {
        byte[] value = rows.get(group(id), Rows.ALL);
        if (value == null) {
            return null;
        }
        Decoder in = new Decoder(value);
        return new CommandResult(
                id,
                in.text(),
                in.constant(CommandResult.Status.class),
                in.count(),
                counts(in),
                Stream.generate(in::text).limit(in.length()).toList(),
                in.optional(Decoder::text),
                in.optional(Decoder::guid),
                new CommandResult.Cursor(in.count(), in.optional(Decoder::guid), in.count()));
    }

    void put(CommandResult result) {
        Encoder out = new Encoder(128)
                .text(result.action())
                .text(result.status().name())
                .number(result.steps())
                .number(result.counts().size());
        result.counts().forEach((name, count) -> out.text(name).number(count));
        out.number(result.notes().size());
        result.notes().forEach(out::text);
        out.optional(result.refusal(), Encoder::text).optional(result.cascade(), Encoder::guid);
        out.number(result.cursor().phase())
                .optional(result.cursor().guid(), Encoder::guid)
                .number(result.cursor().position());
        rows.put(group(result.id()), Rows.ALL, out.done());
    }

    private static Map<String, Long> counts(Decoder in) {
        Map<String, Long> counts = new TreeMap<>();
        for (int left = in.length(); left > 0; left--) {
            counts.put(in.text(), in.number());
        }
        return counts;
    }

    private static byte[] group(Guid id) {
        return Space.COMMAND_RESULTS.key(16).guid(id).done();
    }
}
