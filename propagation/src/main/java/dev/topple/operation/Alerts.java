package dev.topple.operation;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Streams;
import com.google.common.hash.Hashing;
import dev.topple.graph.GraphState;
import dev.topple.model.command.Action;
import dev.topple.pipeline.Positions;
import dev.topple.storage.Decoder;
import dev.topple.storage.Encoder;
import dev.topple.storage.Row;
import dev.topple.storage.Rows;
import dev.topple.storage.Space;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What has gone wrong in an estate and needs an operator, kept until it is cleared. Records that expired unread are
 * kept by {@link Positions}, and all else here.
 *
 * <pre>ALERTS    hash of the text    misses records | text</pre>
 */
public final class Alerts {
    private final Rows rows;
    private final Positions positions;

    public Alerts(GraphState state) {
        rows = state.rows();
        positions = new Positions(state);
    }

    /** Returns false if the same alert stands already. */
    public boolean raise(Action.Alert alert) {
        boolean fresh = rows.get(Space.ALERTS.group(), key(alert)) == null;
        rows.put(
                Space.ALERTS.group(),
                key(alert),
                new Encoder(256).flag(alert.missesRecords()).text(alert.text()).done());
        return fresh;
    }

    public List<Action.Alert> all() {
        return Stream.concat(
                        positions.lost().stream().map(range -> new Action.Alert(range.describe(), true)),
                        Streams.stream(rows.scan(Space.ALERTS.group(), Rows.ALL))
                                .map(Alerts::read))
                .toList();
    }

    /** Whether hook records may have been lost, so that a name's absence from the graph proves nothing. */
    public boolean missesRecords() {
        return all().stream().anyMatch(Action.Alert::missesRecords);
    }

    /** Clears the alerts about lost records, which a pruned backfill makes up for. Returns how many there were. */
    int clearLosses() {
        return positions.clearLost() + clear(Action.Alert::missesRecords);
    }

    /** Returns how many there were. */
    int clearAll() {
        return positions.clearLost() + clear(alert -> true);
    }

    private int clear(Predicate<Action.Alert> chosen) {
        List<Action.Alert> alerts = all().stream().filter(chosen).toList();
        alerts.forEach(alert -> rows.remove(Space.ALERTS.group(), key(alert)));
        return alerts.size();
    }

    private static Action.Alert read(Row row) {
        Decoder in = new Decoder(row.value());
        boolean missesRecords = in.flag();
        return new Action.Alert(in.text(), missesRecords);
    }

    private static byte[] key(Action.Alert alert) {
        return Hashing.sha256().hashString(alert.text(), UTF_8).asBytes();
    }
}
