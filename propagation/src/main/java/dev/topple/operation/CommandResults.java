package dev.topple.operation;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import dev.topple.graph.GraphState;
import dev.topple.model.entity.Guid;
import dev.topple.storage.Decoder;
import dev.topple.storage.Encoder;
import dev.topple.storage.Rows;
import dev.topple.storage.Space;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Stores results, so that a caller learns the real outcome and a command that is sent twice is done once.
 *
 * <pre>COMMAND_RESULTS + id    action | status | steps | counts | notes | refusal? | cascade? | cursor | time</pre>
 *
 * The time is that at which the last step was received. Release 0.1.0 wrote none.
 */
public final class CommandResults {
    private final Rows rows;

    public CommandResults(GraphState state) {
        rows = state.rows();
    }

    public @Nullable CommandResult get(Guid id) {
        byte[] value = rows.get(group(id), Rows.ALL);
        return value == null ? null : read(id, new Decoder(value));
    }

    Iterator<Guid> ids() {
        byte[] space = Space.COMMAND_RESULTS.group();
        return Iterators.transform(rows.groups(space, space), group -> new Decoder(group, 1).guid());
    }

    /** When the command's last step was received, or 0 if that is not known. */
    long timeOf(Guid id) {
        byte[] value = requireNonNull(rows.get(group(id), Rows.ALL));
        Decoder in = new Decoder(value);
        CommandResult unused = read(id, in);
        return in.position() < value.length ? in.number() : 0;
    }

    void remove(Guid id) {
        rows.remove(group(id), Rows.ALL);
    }

    private static CommandResult read(Guid id, Decoder in) {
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

    /** Replaces the result of a command whose work the service does outside the engine. */
    public void report(Guid id, Map<String, Long> counts, @Nullable String refusal) {
        CommandResult result = get(id);
        if (result != null) {
            put(
                    new CommandResult(
                            id,
                            result.action(),
                            refusal == null ? CommandResult.Status.DONE : CommandResult.Status.REFUSED,
                            result.steps(),
                            counts,
                            List.of(),
                            refusal,
                            null,
                            result.cursor()),
                    timeOf(id));
        }
    }

    void put(CommandResult result, long time) {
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
                .number(result.cursor().position())
                .number(time);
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
